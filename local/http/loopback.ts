import type { IncomingHttpHeaders } from "node:http";

const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/i;

/**
 * Why a request must be refused, if it must. Binding to loopback does not keep out the user's own
 * browser: any page can aim at a local port, or rebind its own host name to it.
 */
export function objectionTo({ host = "", origin }: IncomingHttpHeaders): string | undefined {
  if (!LOOPBACK_HOST.test(host)) return "The local stack answers only as 127.0.0.1 or localhost.";
  if (origin !== undefined && !LOOPBACK_HOST.test(/^https?:\/\/(.*)$/.exec(origin)?.[1] ?? "")) {
    return "The local stack answers only pages served from this machine.";
  }
  return undefined;
}

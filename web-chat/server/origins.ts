// Which pages may call the handler. The cookie goes with a request from any page of the site.

import { Refusal } from "./refusal.js";

export function checkOrigins(origins: readonly string[]): void {
  const wrong = origins.find((origin) => !URL.canParse(origin) || new URL(origin).origin !== origin);
  if (wrong !== undefined)
    throw new TypeError(
      `origins has "${wrong}". Give a scheme and a host alone, as in https://shop.example.`,
    );
}

/** Gives the CORS headers that the request needs, or refuses it. */
export function admit({ headers, url }: Request, origins: readonly string[]): Record<string, string> {
  const origin = headers.get("origin");
  if (origin !== null && origins.includes(origin)) {
    return {
      "access-control-allow-origin": origin,
      "access-control-allow-credentials": "true",
      "access-control-allow-headers": headers.get("access-control-request-headers") ?? "content-type",
      "access-control-max-age": "7200",
      vary: "Origin",
    };
  }
  // Sec-Fetch-Site is trusted first, since behind a proxy the URL is not the one that the page called.
  const site = headers.get("sec-fetch-site");
  if (site === null ? origin === null || origin === new URL(url).origin : site === "same-origin") return {};
  throw new Refusal("forbidden", "This page's origin may not use the chat. Add it to `origins`.");
}

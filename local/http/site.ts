import { existsSync } from "node:fs";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import type { LocalStackOptions } from "../types.js";
import type { Handlers } from "./listener.js";

/**
 * Serves the site's files to anyone on this machine, and its JSON `documents` only to the site's
 * own pages.
 */
export function serveSite(
  site: LocalStackOptions["site"],
  origin: string,
  s3Origin: string,
): Handlers["request"] {
  const headers = Object.entries(securityHeaders(origin, s3Origin));
  const app = new Hono().use(async (context, next) => {
    await next();
    for (const [name, value] of headers) context.res.headers.set(name, value);
  });
  for (const [prefix, handler] of Object.entries(site?.handlers ?? {}))
    app.all(`${prefix}/*`, ({ req }) => handler(req.raw));
  for (const [path, document] of Object.entries(site?.documents ?? {})) {
    app.get(path, async ({ req }) =>
      isFromOwnPage(req.raw)
        ? Response.json(await document())
        : new Response("Only this site's own pages may read this document.\n", { status: 403 }),
    );
  }
  app.get("*", async (context, next) => (context.req.path.includes("/.") ? context.notFound() : next()));
  for (const root of site?.directories.filter(existsSync) ?? []) app.get("*", serveStatic({ root }));
  app.notFound((context) =>
    ["GET", "HEAD"].includes(context.req.method)
      ? context.text("Not found.\n", 404)
      : context.text("Only GET is served here. The API is at /graphql.\n", 405, { allow: "GET, HEAD" }),
  );
  // The stack also runs inside users' tests, whose Request and Response must stay as they are.
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}

function isFromOwnPage({ headers, url }: Request): boolean {
  const site = headers.get("sec-fetch-site") ?? "none";
  return (
    [null, new URL(url).origin].includes(headers.get("origin")) && ["none", "same-origin"].includes(site)
  );
}

function securityHeaders(origin: string, s3Origin: string): Record<string, string> {
  return {
    "cache-control": "no-store",
    "content-security-policy": [
      "default-src 'self'",
      // A page opened as localhost still reaches the API as 127.0.0.1.
      `connect-src 'self' ${origin} ${origin.replace("http", "ws")} ${s3Origin}`,
      `img-src 'self' ${s3Origin}`,
      "base-uri 'none'",
      "form-action 'self'",
      "frame-ancestors 'none'",
      "object-src 'none'",
    ].join("; "),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
  };
}

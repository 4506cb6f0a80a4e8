// A shop for tests: a page with a strict policy, and two instances of the handler that take requests in turn.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { parse } from "cookie";
import { afterEach, beforeAll, beforeEach } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { type ChatHandlerOptions, chatHandler } from "../../web-chat/server/index.js";
import { listen, projectPath, type TestStack, useStack } from "../support/index.js";

type Respond = ChatHandlerOptions["respond"];
type Intercept = (request: Request, forward: () => Promise<Response>) => Promise<Response>;

/** Quotes every message that has no answer yet. */
export const echo: Respond = ({ context: { turns } }) => {
  const unanswered = turns.slice(turns.findLastIndex(({ role }) => role !== "USER") + 1);
  return `Re: ${unanswered.map(({ content }) => content ?? "a file").join(" + ")}`;
};

/** A promise that a test settles. */
export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open: () => open() };
}

export function handlerFor({ outputs }: TestStack, options: Partial<ChatHandlerOptions> = {}) {
  return chatHandler({
    memory: new MemoryClient({ outputs, metrics: false, maxAttempts: 1 }),
    identify: ({ headers }) => parse(headers.get("cookie") ?? "").customer,
    respond: echo,
    ...options,
  });
}

function pageFor({ stack }: TestStack, query: URLSearchParams) {
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    `connect-src 'self' ${stack.origin} ${stack.origin.replace("http", "ws")} ${stack.s3Endpoint}`,
    `img-src ${stack.s3Endpoint}`,
    "require-trusted-types-for 'script'",
  ];
  const html = `<!doctype html><html lang="${query.get("lang") ?? "en"}"><meta charset="utf-8"><title>Shop</title>
    <meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
    <script type="module" src="/manga-chat.js"></script>
    <main><h1>Shop</h1><manga-chat endpoint="/chat" ${query.has("launcher") ? "" : "inline"}></manga-chat></main>`;
  return new Response(html, {
    headers: { "content-type": "text/html", "content-security-policy": policy.join("; ") },
  });
}

export function useShop() {
  const memory = useStack();
  const shop = {
    memory,
    origin: "",
    respond: echo,
    errors: [] as unknown[],
    intercept: undefined as Intercept | undefined,
  };
  beforeAll(async () => {
    const options = {
      respond: (...args) => shop.respond(...args),
      onError: (error) => shop.errors.push(error),
    };
    const handlers = [handlerFor(memory, options), handlerFor(memory, options)];
    const script = readFileSync(projectPath("dist/widget/manga-chat.js"));
    let count = 0;
    const serve = (request: Request) => {
      const { pathname, searchParams } = new URL(request.url);
      if (pathname === "/") return pageFor(memory, searchParams);
      if (pathname === "/manga-chat.js")
        return new Response(script, { headers: { "content-type": "text/javascript" } });
      const forward = () => handlers[count++ % 2](request);
      return shop.intercept ? shop.intercept(request, forward) : forward();
    };
    const server = await listen(createServer(getRequestListener(serve, { overrideGlobalObjects: false })));
    shop.origin = server.endpoint;
    return server.stop;
  });
  beforeEach(() => void (shop.errors = []));
  afterEach(() => void Object.assign(shop, { respond: echo, intercept: undefined }));
  return shop;
}

import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { useStack } from "../support/index.js";

const memory = useStack();

/** Through node:http, since fetch would not send another Host header. The socket is always the stack's. */
async function getConfig(headers: Record<string, string>) {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get(`${memory.stack.origin}/local-config.json`, { headers }, resolve).on("error", reject);
  });
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

describe("the local credentials", () => {
  test("go to the stack's own pages", async () => {
    const { body, headers } = await getConfig({ "sec-fetch-site": "same-origin" });

    expect(JSON.parse(body)).toEqual({ ...memory.outputs, cannedReplies: expect.any(Array) });
    expect(headers["access-control-allow-origin"]).toBeUndefined();
  });

  test.each<Record<string, string>>([
    { origin: "https://shop.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
    { host: "shop.example" },
    { host: "127.0.0.1.shop.example" },
  ])("do not go to a request with %j", async (headers) => {
    const { status, body } = await getConfig(headers);

    expect(status).toBe(403);
    expect(body).not.toContain(memory.outputs.credentials.orchestrator.secretAccessKey);
  });
});

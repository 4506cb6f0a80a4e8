import { mkdirSync, writeFileSync } from "node:fs";
import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { folderForFile } from "../support/after-file.js";
import { startFixture } from "./fixture/stack.js";

const root = folderForFile();
const directory = join(root, "site");
mkdirSync(directory);
for (const name of ["site/index.html", "site/app.js", "site/.hidden", "outside.txt"])
  writeFileSync(join(root, name), name);

const documents = { "/config.json": () => ({ token: "t" }) };
const { stack, invoke } = await startFixture({ site: { directories: [directory], documents } });
const gateway = (await invoke("describe")).result.env.AWS_ENDPOINT_URL;

/** Unlike `fetch`, this sends the path and the headers as they are given. */
async function get(origin: string, path: string, headers: OutgoingHttpHeaders = {}) {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    httpRequest(origin, { path, headers }, resolve).on("error", reject).end();
  });
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const upgrade = { connection: "upgrade", upgrade: "websocket" };
describe.each([
  ["the site", stack.origin, "/", {}],
  ["the API", stack.origin, "/graphql", {}],
  ["the WebSocket", stack.origin, "/graphql/realtime", upgrade],
  ["DynamoDB", stack.dynamodbEndpoint, "/", {}],
  ["SQS", stack.sqsEndpoint, "/", {}],
  ["the gateway", gateway, "/", {}],
])("%s", (_, origin, path, extra) => {
  test.each([
    { host: "shop.example" },
    { host: "127.0.0.1.shop.example" },
    { origin: "https://shop.example" },
    { origin: "http://localhost.shop.example" },
    { origin: "null" },
  ])("refuses %j", async (headers) => {
    const reply = await get(origin, path, { ...extra, ...headers });
    expect(reply.status).toBe(403);
    expect(reply.headers).not.toHaveProperty("access-control-allow-origin");
  });

  test("admits this machine's pages", async () => {
    expect(
      (await get(origin, path, { ...extra, host: "localhost:1", origin: "http://localhost:2" })).status,
    ).not.toBe(403);
  });
});

describe("the site", () => {
  test("serves files with their types and a strict policy", async () => {
    expect(await get(stack.origin, "/?a=b")).toMatchObject({
      body: "site/index.html",
      headers: {
        "content-type": "text/html; charset=utf-8",
        "content-security-policy": expect.stringContaining("default-src 'self'"),
        "x-content-type-options": "nosniff",
      },
    });
    expect((await get(stack.origin, "/app.js")).headers["content-type"]).toContain("text/javascript");
  });

  test("lets its pages show and fetch the bucket's objects", async () => {
    const policy = String((await get(stack.origin, "/")).headers["content-security-policy"]).split("; ");
    const admitting = policy.filter((directive) => directive.split(" ").includes(stack.s3Endpoint));
    expect(admitting.map((directive) => directive.split(" ")[0])).toEqual(["connect-src", "img-src"]);
  });

  test.each([
    "/../outside.txt",
    "/%2e%2e/outside.txt",
    "/..%5coutside.txt",
    "/.hidden",
    "/%00",
    "/%",
    "/constructor",
  ])("has nothing at %s", async (path) => {
    expect((await get(stack.origin, path)).status).toBeOneOf([400, 404]);
  });

  test("gives a document to its own pages, uncached and without CORS", async () => {
    const reply = await get(stack.origin, "/config.json", {
      origin: stack.origin,
      "sec-fetch-site": "same-origin",
    });
    expect(reply).toMatchObject({ body: '{"token":"t"}', headers: { "cache-control": "no-store" } });
    expect(reply.headers).not.toHaveProperty("access-control-allow-origin");
  });

  test.each([
    { origin: "http://127.0.0.1:1" },
    { "sec-fetch-site": "same-site" },
    { "sec-fetch-site": "cross-site" },
  ])("keeps a document from %j", async (headers) => {
    expect((await get(stack.origin, "/config.json", headers)).status).toBe(403);
  });

  test("is just not found when its folder is missing", async () => {
    const bare = await startFixture({ site: { directories: [join(root, "missing")], documents } });
    expect((await get(bare.stack.origin, "/")).status).toBe(404);
  });
});

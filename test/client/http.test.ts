import { createServer, type RequestListener } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { listen } from "../support/listen.js";

const pageContext = { series: "よつばと！", metadata: "not JSON" };
const reply = JSON.stringify({ data: { session: { pageContext: JSON.stringify(pageContext) } } });

async function clientOf(answer: RequestListener) {
  const { endpoint, stop } = await listen(createServer(answer));
  onTestFinished(async () => void (await stop()));
  const outputs = { graphqlUrl: `${endpoint}/graphql`, region: "us-east-1" };
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  const memory = new MemoryClient({ outputs, credentials, maxAttempts: 1 });
  return () => memory.session({ sessionId: "s" });
}

test("the client asks for gzip, and reads it", async () => {
  const ask = await clientOf(({ headers }, response) =>
    response.writeHead(200, { "content-encoding": headers["accept-encoding"] }).end(gzipSync(reply)),
  );
  expect(await ask()).toEqual({ pageContext });
});

test("a reply may be split inside a character", async () => {
  const ask = await clientOf((_, response) => {
    for (const byte of Buffer.from(reply)) response.write(Buffer.of(byte));
    response.end();
  });
  expect(await ask()).toEqual({ pageContext });
});

test("requests in a row share a connection", async () => {
  const sockets = new Set();
  const ask = await clientOf(({ socket }, response) => {
    sockets.add(socket);
    response.end(reply);
  });
  await ask().then(ask).then(ask);
  expect(sockets.size).toBe(1);
});

test.each<[string, RequestListener]>([
  ["cut short", (_, response) => response.write(reply, () => response.destroy())],
  [
    "not the gzip it claims",
    (_, response) => response.writeHead(200, { "content-encoding": "gzip" }).end(reply),
  ],
])("a reply that is %s is Unavailable", async (_, answer) => {
  const ask = await clientOf(answer);
  await expect(ask()).rejects.toMatchObject({ errorType: "Unavailable" });
});

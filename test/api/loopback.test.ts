import { Server } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { startTestStack } from "../support/index.js";

test("every server of the local stack listens on loopback only", async () => {
  const listen = vi.spyOn(Server.prototype, "listen");
  const memory = await startTestStack();
  onTestFinished(() => memory.stop());

  const { graphqlUrl, dynamodbEndpoint, sqsEndpoint } = memory.outputs;
  const addresses = (listen.mock.contexts as Server[]).map((server) => server.address());
  for (const url of [graphqlUrl, dynamodbEndpoint, sqsEndpoint]) {
    expect(addresses).toContainEqual(expect.objectContaining({ port: Number(new URL(url).port) }));
  }
  expect(addresses).toMatchObject(addresses.map(() => ({ address: "127.0.0.1" })));
});

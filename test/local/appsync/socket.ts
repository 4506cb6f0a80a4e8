import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { headersFor, type Identity } from "../../support/identity.js";
import type { TestApi } from "./fixture.js";

interface Message {
  type: string;
  id?: string;
  payload?: { errors?: { errorType: string }[] };
}

/** A raw real-time connection that lasts until the test ends. It has not sent `connection_init`. */
export async function openSocket(api: TestApi, identity: Identity = api.admin, otherHeaders = {}) {
  const headers = { ...(await headersFor(api, identity, "{}", "/connect")), ...otherHeaders };
  const socket = new WebSocket(`${api.graphqlUrl.replace("http", "ws")}/realtime`, [
    "graphql-ws",
    `header-${Buffer.from(JSON.stringify(headers)).toString("base64url")}`,
  ]);
  onTestFinished(() => {
    socket.terminate();
  });
  const messages: Message[] = [];
  socket.on("message", (bytes: Buffer) => messages.push(JSON.parse(bytes.toString())));
  const closed = new Promise<number>((resolve) => socket.on("close", resolve));
  await once(socket, "open");

  const send = (message: object) => {
    socket.send(JSON.stringify(message));
  };
  /** Takes the oldest unread message that is not a keep-alive. */
  async function next() {
    for (;;) {
      const index = messages.findIndex(({ type }) => type !== "ka");
      if (index >= 0) return messages.splice(index, 1)[0];
      await once(socket, "message");
    }
  }
  async function startMessage(id: string, query: string, as = identity) {
    const data = JSON.stringify({ query });
    return {
      type: "start",
      id,
      payload: { data, extensions: { authorization: await headersFor(api, as, data) } },
    };
  }
  return {
    socket,
    messages,
    closed,
    send,
    next,
    startMessage,
    async init() {
      send({ type: "connection_init" });
      expect(await next()).toEqual({ type: "connection_ack", payload: { connectionTimeoutMs: 300_000 } });
    },
    async start(id: string, query: string, as?: Identity) {
      send(await startMessage(id, query, as));
      return next();
    },
  };
}

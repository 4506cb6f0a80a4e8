import { EventEmitter, once } from "node:events";
import { WebSocket } from "ws";
import { ApiError } from "./api-error.js";
import { type Endpoint, headersFor, type Identity } from "./identity.js";

export interface Subscription<Event = unknown> {
  /** The subscribed field's value in each event so far. */
  readonly events: Event[];
  /** Every protocol message so far. */
  readonly messages: { type: string; payload?: unknown }[];
  /** Resolves when the server completes the subscription or the socket closes. */
  readonly ended: Promise<void>;
  /** Waits until there are at least `count` events, and gives them all. */
  received(count: number): Promise<Event[]>;
  close(): void;
}

/** Speaks AppSync's real-time protocol on a socket of its own. Resolves on `start_ack`; a refusal throws. */
export async function subscribe(endpoint: Endpoint, identity: Identity, query: string, variables: object) {
  const data = JSON.stringify({ query, variables });
  const authorization = await headersFor(endpoint, identity, data);
  const header = JSON.stringify(await headersFor(endpoint, identity, "{}", "/connect"));
  const socket = new WebSocket(`${endpoint.graphqlUrl.replace(/^http/, "ws")}/realtime`, [
    "graphql-ws",
    `header-${Buffer.from(header).toString("base64url")}`,
  ]);
  const send = (message: object) => {
    socket.send(JSON.stringify(message));
  };

  const events: unknown[] = [];
  const messages: Subscription["messages"] = [];
  const changes = new EventEmitter();
  let end: Error | undefined;
  const finish = (reason: Error) => {
    end ??= reason;
    socket.terminate();
    changes.emit("change");
  };
  const until = async (isDone: () => boolean) => {
    while (!isDone()) {
      if (end) throw end;
      await once(changes, "change");
    }
  };

  socket.on("error", finish);
  socket.on("close", (code) => {
    finish(new Error(`The socket closed with code ${code}.`));
  });
  socket.on("open", () => {
    send({ type: "connection_init" });
  });
  socket.on("message", (bytes: Buffer) => {
    const message = JSON.parse(bytes.toString());
    const { type, payload } = message;
    messages.push(message);
    if (type === "connection_ack")
      send({ type: "start", id: "1", payload: { data, extensions: { authorization } } });
    if (type === "data") events.push(Object.values(payload.data ?? { field: null })[0]);
    if (type === "error" || type === "connection_error") finish(new ApiError(payload.errors));
    if (type === "complete") finish(new Error("The server completed the subscription."));
    changes.emit("change");
  });

  await until(() => messages.some(({ type }) => type === "start_ack"));
  return {
    events,
    messages,
    ended: until(() => end !== undefined),
    received: (count) => until(() => events.length >= count).then(() => events),
    close: () => {
      finish(new Error("The test closed the subscription."));
    },
  } satisfies Subscription;
}

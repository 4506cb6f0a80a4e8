// AppSync's real-time protocol, with a socket for each subscription.

import { on } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { ExponentialBackoff, type IBackoff } from "cockatiel";
import type { TurnEvent } from "../../model/api.js";
import type { FieldName } from "../../model/documents.js";
import { unavailable } from "../../model/errors.js";
import { isMemoryError, MemoryError, unreachable } from "../errors.js";
import { withoutDoubledJson } from "./doubled-json.js";
import { signedHeaders } from "./signer.js";
import type { Transport } from "./transport.js";
import { decode, encode, errorOf, type FieldCall, type Payload } from "./wire.js";

/** Comes first on each connection. Whatever happened before it was missed. */
export const SUBSCRIBED = Symbol("subscribed");
/** Comes with each of the server's keep-alive messages, about once a minute. */
export const STILL_CONNECTED = Symbol("still connected");

interface Message {
  readonly type?: string;
  readonly payload?: Payload & { readonly connectionTimeoutMs?: number };
}

/** What AppSync's guide has an IAM caller sign, to connect and to subscribe. */
const HANDSHAKE_HEADERS = {
  accept: "application/json, text/javascript",
  "content-encoding": "amz-1.0",
  "content-type": "application/json; charset=UTF-8",
};
const HANDSHAKE_MS = 15_000;
const DEFAULT_KEEP_ALIVE_MS = 300_000;
const RECONNECTS = new ExponentialBackoff({ initialDelay: 100, maxDelay: 10_000 });

export function realtimeUrl(graphqlUrl: string): string {
  const url = graphqlUrl.replace(/^http/, "ws");
  const isCustomDomain = !url.includes(".appsync-api.");
  return isCustomDomain ? `${url}/realtime` : url.replace(".appsync-api.", ".appsync-realtime-api.");
}

async function authorize(
  { outputs, credentials }: Transport,
  token: string | undefined,
  body: string,
  subpath = "",
): Promise<object> {
  if (token) return { host: new URL(outputs.graphqlUrl).host, Authorization: token };
  const url = outputs.graphqlUrl + subpath;
  return signedHeaders(url, body, outputs.region, credentials.orchestrator, HANDSHAKE_HEADERS);
}

/** The events of one connection, the orchestrator's unless a customer's `token` is given. It ends only by throwing. */
export async function* listen(
  transport: Transport,
  call: FieldCall<FieldName>,
  signal?: AbortSignal,
  token?: string,
): AsyncGenerator {
  const { WebSocket } = await import("ws");
  const data = encode([call]);
  const authorization = await authorize(transport, token, data);
  const header = Buffer.from(JSON.stringify(await authorize(transport, token, "{}", "/connect")));
  signal?.throwIfAborted();

  const protocols = ["graphql-ws", `header-${header.toString("base64url")}`];
  const socket = new WebSocket(realtimeUrl(transport.outputs.graphqlUrl), protocols);
  const send = (message: object): void => socket.send(JSON.stringify(message));
  let allowedSilenceMs = HANDSHAKE_MS;
  let watchdog: NodeJS.Timeout | undefined;
  const expectMore = (): void => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => socket.terminate(), allowedSilenceMs);
  };
  expectMore();
  socket.on("open", () => send({ type: "connection_init" })).on("message", expectMore);
  // Ending a socket that is still connecting raises an error after the loop below has stopped listening.
  socket.on("error", () => undefined).on("close", () => clearTimeout(watchdog));
  // A caller may abort and never ask for another event, and then `finally` would not run.
  const hangUp = (): void => socket.terminate();
  signal?.addEventListener("abort", hangUp);

  try {
    let keepAliveMs = DEFAULT_KEEP_ALIVE_MS;
    let isSubscribed = false;
    for await (const [bytes] of on(socket, "message", { signal, close: ["close"] })) {
      const { type, payload } = (decode(String(bytes)) ?? {}) as Message;
      if (type === "error" || type === "connection_error") throw errorOf(payload?.errors?.[0]);
      if (type === "complete") break;
      if (type === "connection_ack") {
        keepAliveMs = payload?.connectionTimeoutMs ?? keepAliveMs;
        send({ type: "start", id: "1", payload: { data, extensions: { authorization } } });
      } else if (type === "start_ack") {
        isSubscribed = true;
        allowedSilenceMs = keepAliveMs;
        expectMore();
        yield SUBSCRIBED;
      } else if (type === "data") yield payload?.data?.[call.field] ?? null;
      else if (type === "ka" && isSubscribed) yield STILL_CONNECTED;
    }
    throw new MemoryError(unavailable("the connection closed"));
  } catch (error) {
    signal?.throwIfAborted();
    throw isMemoryError(error) ? error : unreachable(error);
  } finally {
    signal?.removeEventListener("abort", hangUp);
    hangUp();
  }
}

/** Starts `stream` again after each outage, with a backoff that `connected` resets. */
export async function* reconnecting<Item>(
  stream: (connected: () => void) => AsyncIterable<Item>,
  signal?: AbortSignal,
): AsyncGenerator<Item, void> {
  let backoff: IBackoff<unknown> | undefined;
  for (;;) {
    try {
      yield* stream(() => (backoff = undefined));
    } catch (error) {
      if (!isMemoryError(error, "Unavailable")) throw error;
    }
    backoff = backoff?.next(undefined) ?? RECONNECTS.next();
    await sleep(backoff.duration, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}

/** A field's events as they come, across reconnects. */
export function subscribe<Event>(
  transport: Transport,
  call: FieldCall,
  signal?: AbortSignal,
): AsyncGenerator<Event, void> {
  return reconnecting(async function* (connected) {
    for await (const event of listen(transport, call, signal)) {
      if (event === SUBSCRIBED) connected();
      else if (event !== STILL_CONNECTED && event !== null) {
        const isTurn = call.field === "onTurn";
        yield (isTurn ? await withoutDoubledJson(transport, event as TurnEvent, signal) : event) as Event;
      }
    }
  }, signal);
}

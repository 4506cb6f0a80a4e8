// The `onChange` subscription, in AppSync's real-time protocol. A signal says only that it is time to read.

import { documentOf } from "../../model/documents.js";
import type { Access } from "../protocol.js";
import { backoff } from "./schedule.js";

const HANDSHAKE_MS = 15_000;
const DEFAULT_KEEP_ALIVE_MS = 300_000;

interface Message {
  readonly type?: string;
  readonly payload?: { readonly connectionTimeoutMs?: number };
}

interface Listener {
  /** The newest token, for each attempt to connect. */
  access(): Access | null;
  onSubscribed(isSubscribed: boolean): void;
  onChange(): void;
}

function base64Url(text: string): string {
  return btoa(text).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Stays subscribed to a session, across reconnects. Gives the function that stops it. */
export function listen(sessionId: string, listener: Listener): () => void {
  let socket: WebSocket | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;

  function after(ms: number, action: () => void): void {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function stop(): void {
    clearTimeout(timer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function reconnect(): void {
    stop();
    after(backoff(++failures, Math.random()), connect);
    listener.onSubscribed(false);
  }

  function connect(): void {
    const access = listener.access();
    if (!access) {
      reconnect();
      return;
    }
    const authorization = { host: new URL(access.graphqlUrl).host, Authorization: access.token };
    const data = JSON.stringify({ query: documentOf("onChange"), variables: { sessionId } });
    const send = (message: object): void => socket?.send(JSON.stringify(message));
    let keepAliveMs = DEFAULT_KEEP_ALIVE_MS;
    let isSubscribed = false;

    after(HANDSHAKE_MS, reconnect);
    socket = new WebSocket(access.realtimeUrl, [
      "graphql-ws",
      `header-${base64Url(JSON.stringify(authorization))}`,
    ]);
    socket.onopen = () => send({ type: "connection_init" });
    socket.onclose = reconnect;
    socket.onmessage = (event: MessageEvent<string>) => {
      const { type, payload } = JSON.parse(event.data) as Message;
      if (type === "error" || type === "connection_error" || type === "complete") {
        reconnect();
        return;
      }
      if (type === "connection_ack") {
        keepAliveMs = payload?.connectionTimeoutMs ?? keepAliveMs;
        send({ id: "1", type: "start", payload: { data, extensions: { authorization } } });
      } else if (type === "start_ack") {
        [isSubscribed, failures] = [true, 0];
        listener.onSubscribed(true);
      } else if (type === "data") listener.onChange();
      if (isSubscribed) after(keepAliveMs, reconnect);
    };
  }

  // From a timer, so that a browser that forbids the socket still leaves its caller polling.
  after(0, connect);
  return stop;
}

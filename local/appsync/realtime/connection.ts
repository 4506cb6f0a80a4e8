import type { IncomingMessage } from "node:http";
import type { WebSocket } from "ws";
import type { Api } from "../api.js";
import { refusal } from "../errors.js";
import { type JsonObject, own, parseJson } from "../json.js";
import { connectRequest, signedRequest } from "./handshake.js";

export const SUBPROTOCOL = "graphql-ws";

const CONNECTION_TIMEOUT_MS = 300_000;
const KEEP_ALIVE_MS = 60_000;
const INIT_TIMEOUT_MS = 15_000;
const LIFETIME_MS = 24 * 60 * 60 * 1000;
const MAX_SUBSCRIPTIONS = 200;
const MAX_ID_LENGTH = 128;
const MAX_UNSENT_BYTES = 64 * 1024 * 1024;

const CLOSE = { normal: 1000, goingAway: 1001, protocolError: 1002, policyViolation: 1008 };

/**
 * Reserves a subscription's id from its `start` message on. `end` is set once the subscription has
 * been authorized.
 */
interface Slot {
  end?: () => void;
}

/** One client's WebSocket, speaking AppSync's real-time protocol. */
export class Connection {
  readonly #slots = new Map<string, Slot>();
  #accepted: Promise<boolean> | undefined;
  #closeTimer: NodeJS.Timeout | undefined;
  #keepAliveTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly api: Api,
    private readonly socket: WebSocket,
    private readonly upgrade: IncomingMessage,
  ) {}

  serve(): void {
    const { socket } = this;
    this.#closeAfter(INIT_TIMEOUT_MS);
    // ws closes the socket itself after a bad or oversized frame. Without a listener, its error
    // would end the process.
    socket.on("error", () => {
      this.#release();
    });
    socket.on("close", () => {
      this.#release();
    });
    socket.on("message", (data: Buffer) => void this.#receive(parseJson(data.toString())));
    if (socket.protocol !== SUBPROTOCOL)
      socket.close(CLOSE.protocolError, `The subprotocol must be ${SUBPROTOCOL}.`);
  }

  async #receive(message: unknown): Promise<void> {
    const type = own(message, "type");
    const given = own(message, "id");
    const id = typeof given === "string" && given !== "" && given.length <= MAX_ID_LENGTH ? given : undefined;
    try {
      if (type === "connection_init") {
        this.#accepted ??= this.#accept();
        return;
      }
      if (type !== "start" && type !== "stop")
        unsupported("A message must be JSON whose type is connection_init, start or stop.");
      if (id === undefined) unsupported(`The message needs an id of 1 to ${MAX_ID_LENGTH} characters.`);
      if (!(await this.#accepted)) unsupported("Send connection_init first.");
      if (type === "start") await this.#start(id, own(message, "payload"));
      else this.#stop(id);
    } catch (error) {
      this.#send({ type: "error", id, payload: { errors: this.api.explain(error).errors } });
    }
  }

  async #accept(): Promise<boolean> {
    try {
      await this.api.authenticate(connectRequest(this.upgrade), this.upgrade.socket.remoteAddress);
    } catch (error) {
      const { status, errors } = this.api.explain(error);
      this.#send({
        type: "connection_error",
        payload: { errors: errors.map((each) => ({ ...each, errorCode: status })) },
      });
      this.socket.close(CLOSE.policyViolation);
      return false;
    }
    if (!this.#isOpen()) return false;
    this.#send({ type: "connection_ack", payload: { connectionTimeoutMs: CONNECTION_TIMEOUT_MS } });
    this.#send({ type: "ka" });
    this.#keepAliveTimer = setInterval(() => {
      this.#send({ type: "ka" });
    }, KEEP_ALIVE_MS).unref();
    this.#closeAfter(LIFETIME_MS);
    return true;
  }

  async #start(id: string, payload: unknown): Promise<void> {
    const data = own(payload, "data");
    if (typeof data !== "string") unsupported("payload.data must be a string of JSON.");
    if (this.#slots.has(id))
      throw refusal(400, "DuplicatedOperationError", "A subscription has this id already.");
    if (this.#slots.size >= MAX_SUBSCRIPTIONS) {
      throw refusal(
        400,
        "MaxSubscriptionsReachedError",
        `A connection holds ${MAX_SUBSCRIPTIONS} subscriptions at most.`,
      );
    }

    const slot: Slot = {};
    const isWanted = (): boolean => this.#isOpen() && this.#slots.get(id) === slot;
    this.#slots.set(id, slot);
    try {
      const request = signedRequest("/graphql", own(own(payload, "extensions"), "authorization"), data);
      const caller = await this.api.authenticate(request, this.upgrade.socket.remoteAddress);
      slot.end = await this.api.subscribe(data, caller, {
        next: (result) => {
          if (isWanted()) this.#send({ type: "data", id, payload: result });
        },
        evict: () => {
          this.#stop(id, { message: "Subscription complete." });
          // AWS closes the whole connection, not just the subscription.
          this.socket.close(CLOSE.normal);
        },
      });
    } catch (error) {
      if (isWanted()) this.#slots.delete(id);
      throw error;
    }
    if (isWanted()) this.#send({ type: "start_ack", id });
    else slot.end();
  }

  #stop(id: string, payload?: JsonObject): void {
    this.#slots.get(id)?.end?.();
    this.#slots.delete(id);
    this.#send({ type: "complete", id, payload });
  }

  #isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  #send(message: JsonObject): void {
    if (this.socket.bufferedAmount > MAX_UNSENT_BYTES) this.socket.terminate();
    else if (this.#isOpen()) this.socket.send(JSON.stringify(message));
  }

  #closeAfter(milliseconds: number): void {
    clearTimeout(this.#closeTimer);
    this.#closeTimer = setTimeout(() => {
      this.socket.close(CLOSE.goingAway);
    }, milliseconds).unref();
  }

  #release(): void {
    clearTimeout(this.#closeTimer);
    clearInterval(this.#keepAliveTimer);
    for (const slot of this.#slots.values()) slot.end?.();
    this.#slots.clear();
  }
}

function unsupported(message: string): never {
  throw refusal(400, "UnsupportedOperation", message);
}

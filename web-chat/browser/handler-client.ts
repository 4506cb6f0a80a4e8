// Requests to the shop's `chatHandler`. Every write goes through it.

import {
  type Answered,
  HEARTBEAT_MS,
  type Refused,
  type Replies,
  type ReplyEvent,
  type Requests,
} from "../protocol.js";
import { ChatError } from "./errors.js";
import { sha256 } from "./files.js";
import type { ConnectOptions } from "./types.js";

const SILENCE_MS = 4 * HEARTBEAT_MS;

async function* linesOf(body: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<string> {
  // Safari cannot iterate over a stream.
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

/** As a shop's sign-in does: by a status, or by leading to a page of its own. */
function turnsAway({ status, redirected, headers }: Response): boolean {
  return status === 401 || status === 403 || (redirected && !headers.get("content-type")?.includes("json"));
}

export class HandlerClient {
  readonly #options: ConnectOptions;

  constructor(options: ConnectOptions) {
    this.#options = options;
  }

  async call<Route extends keyof Replies>(route: Route, request: Requests[Route]): Promise<Replies[Route]> {
    const response = await this.#post(route, request, AbortSignal.timeout(SILENCE_MS));
    return (await response.json()) as Replies[Route];
  }

  async message(request: Requests["message"], onText: (text: string) => void): Promise<Answered> {
    const stalled = new AbortController();
    const watch = (): ReturnType<typeof setTimeout> => setTimeout(() => stalled.abort(), SILENCE_MS);
    let watchdog = watch();
    try {
      const { body } = await this.#post("message", request, stalled.signal);
      for await (const line of body ? linesOf(body) : []) {
        clearTimeout(watchdog);
        watchdog = watch();
        if (line === "") continue;
        const event = JSON.parse(line) as ReplyEvent;
        if (event.type === "done") return event;
        if (event.type === "error") throw new ChatError(event.code, event.message);
        onText(event.text);
      }
      throw new ChatError("unavailable", "The reply was cut off.");
    } finally {
      clearTimeout(watchdog);
    }
  }

  async #post(route: keyof Requests, request: object, signal: AbortSignal): Promise<Response> {
    const { endpoint, fetch: send = fetch } = this.#options;
    const body = JSON.stringify(request);
    const response = await send(`${endpoint.replace(/\/$/, "")}/${route}`, {
      method: "POST",
      credentials: "include",
      // CloudFront needs the body's hash to sign a POST for a Lambda function URL.
      headers: { "content-type": "application/json", "x-amz-content-sha256": await sha256(new Blob([body])) },
      body,
      signal,
    });
    if (turnsAway(response)) throw new ChatError("forbidden", `${endpoint} turned the visitor away.`);
    if (response.ok) return response;
    // A proxy's refusal has a body of its own.
    const refusal = (await response.json().catch(() => null)) as Partial<Refused> | null;
    if (refusal?.type === "error" && refusal.code) throw new ChatError(refusal.code, refusal.message ?? "");
    throw new ChatError("unavailable", `${endpoint} answered ${response.status}.`);
  }
}

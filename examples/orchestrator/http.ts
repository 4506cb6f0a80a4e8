import type { IncomingMessage, ServerResponse } from "node:http";
import { type ErrorType, isMemoryError } from "manga-memory/client";
import type { z } from "zod";

/** Room for the largest file, as base64. */
const MAX_BODY_BYTES = 28 * 1024 * 1024;

const STATUSES: Record<ErrorType, number> = {
  InvalidInput: 400,
  SessionIdConflict: 403,
  SessionNotFound: 404,
  ResponseIdConflict: 409,
  HandedOff: 409,
  Overtaken: 409,
  HandoffConflict: 409,
  SessionExpired: 410,
  // It is this server's credentials that were refused, not the caller's.
  Unauthorized: 502,
  Unavailable: 503,
};

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function parse<Fields>(shape: z.ZodType<Fields>, value: unknown): Fields {
  const { success, data, error } = shape.safeParse(value);
  if (success) return data;
  throw new Refusal(
    400,
    error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`).join("; "),
  );
}

export async function readJson(request: IncomingMessage): Promise<unknown> {
  // Another site's page cannot send this type without a CORS grant, which this server never gives.
  if (!/^application\/json\b/i.test(request.headers["content-type"] ?? "")) {
    throw new Refusal(415, "Send the header Content-Type: application/json.");
  }
  const chunks: Buffer[] = [];
  let size = 0;
  // Reads to the end even past the limit. Leaving the loop early would break the connection,
  // and with it the refusal or the caller's next request.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) throw new Refusal(413, `The body may hold ${MAX_BODY_BYTES} bytes.`);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
  } catch {
    throw new Refusal(400, "The body is not JSON in UTF-8.");
  }
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(`${JSON.stringify(body)}\n`);
}

function describe(error: unknown): [status: number, body: object] {
  if (error instanceof Refusal) return [error.status, { error: error.message }];
  if (isMemoryError(error))
    return [STATUSES[error.errorType], { error: error.message, errorType: error.errorType }];
  // Only the name: a model's error can quote the conversation.
  const name = error instanceof Error ? error.name : "UnknownError";
  return [502, { error: `No answer could be made (${name}). Send the same message again.` }];
}

export function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) response.end();
  else sendJson(response, ...describe(error));
}

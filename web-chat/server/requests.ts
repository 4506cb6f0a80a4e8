// Reads a request's body, and refuses one that the browser's store would never send.

import english from "zod/v4/locales/en.js";
import * as z from "zod/mini";
import { MAX_FILE_BYTES, MAX_FILE_NAME_LENGTH, MAX_FILES_PER_TURN } from "../../model/attachments.js";
import { MAX_COMMENT_LENGTH, MAX_RATING, MIN_RATING } from "../../model/limits.js";
import { MAX_MESSAGE_LENGTH, MAX_MESSAGES_AT_ONCE, type Requests } from "../protocol.js";
import { Refusal } from "./refusal.js";

/** Room for the most messages that a request may carry, at their longest. Files never pass through here. */
const MAX_BODY_BYTES = 512 * 1024;

const sessionId = z.string();
const pageContext = z.optional(z.unknown());
/** Any other id could be that of a reply, and take its place. */
const messageId = z.uuid();
const files = z
  .array(
    z.strictObject({
      id: z.string(),
      size: z.int().check(z.positive(), z.maximum(MAX_FILE_BYTES)),
      mediaType: z.string(),
      name: z.string().check(z.maxLength(MAX_FILE_NAME_LENGTH)),
    }),
  )
  .check(z.maxLength(MAX_FILES_PER_TURN));
const message = z
  .strictObject({
    id: messageId,
    text: z.string().check(z.maxLength(MAX_MESSAGE_LENGTH)),
    files: z._default(files, []),
  })
  .check(z.refine((sent) => /\S/.test(sent.text) || sent.files.length > 0, "needs text or a file"));

const SHAPES: { [Route in keyof Requests]: z.ZodMiniType<Requests[Route]> } = {
  init: z.strictObject({ start: z.optional(z.boolean()), pageContext }),
  message: z.strictObject({
    sessionId,
    messages: z.array(message).check(z.minLength(1), z.maxLength(MAX_MESSAGES_AT_ONCE)),
    pageContext,
  }),
  upload: z.strictObject({ sessionId, messageId, files }),
  vote: z.strictObject({ sessionId, messageId: z.string(), vote: z.nullable(z.enum(["up", "down"])) }),
  leave: z.strictObject({ sessionId }),
  end: z.strictObject({ sessionId }),
  rate: z.strictObject({
    sessionId,
    handoffId: z.string(),
    rating: z.int().check(z.minimum(MIN_RATING), z.maximum(MAX_RATING)),
    comment: z.optional(z.string().check(z.maxLength(MAX_COMMENT_LENGTH))),
  }),
};

export function routeOf({ url }: Request): keyof Requests {
  const name = new URL(url).pathname.split("/").at(-1) ?? "";
  if (Object.hasOwn(SHAPES, name)) return name as keyof Requests;
  throw new Refusal("invalid", `The path must end in one of: ${Object.keys(SHAPES).join(", ")}.`, 404);
}

async function jsonOf(request: Request): Promise<unknown> {
  // A form cannot send this type, and another origin's script cannot without a preflight.
  if (!/^application\/json\b/i.test(request.headers.get("content-type") ?? ""))
    throw new Refusal("invalid", "Send the header Content-Type: application/json.", 415);
  const tooLarge = new Refusal("invalid", `The body may hold ${MAX_BODY_BYTES} bytes.`, 413);
  if (Number(request.headers.get("content-length")) > MAX_BODY_BYTES) throw tooLarge;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.byteLength;
    if (size > MAX_BODY_BYTES) throw tooLarge;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
  } catch {
    throw new Refusal("invalid", "The body is not JSON in UTF-8.");
  }
}

export async function bodyOf<Route extends keyof Requests>(
  route: Route,
  request: Request,
): Promise<Requests[Route]> {
  const result = SHAPES[route].safeParse(await jsonOf(request), { error: english().localeError });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Refusal("invalid", `${issue?.path.join(".") || "body"}: ${issue?.message ?? ""}`);
}

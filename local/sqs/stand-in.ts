/**
 * fauxqs refuses characters past U+FFFF, such as emoji, which SQS accepts. So fauxqs gets a
 * stand-in body of the same size, and the real body is read from the journal.
 */
import { createHash } from "node:crypto";
import type { QueueDefinition } from "./definition.js";

interface Outgoing {
  readonly MessageBody?: unknown;
  readonly MessageDeduplicationId?: string;
  readonly Entries?: unknown;
}

/** The request as the engine should get it. Only messages to be sent change. */
export function withStandIns(request: Outgoing, queue: QueueDefinition): Outgoing {
  const { Entries, MessageBody, MessageDeduplicationId } = request;
  if (Array.isArray(Entries)) {
    return { ...request, Entries: (Entries as Outgoing[]).map((entry) => withStandIns(entry, queue)) };
  }
  if (typeof MessageBody !== "string") return request;
  const byContent = queue.properties.ContentBasedDeduplication ? digest("sha256", MessageBody) : undefined;
  return {
    ...request,
    MessageBody: MessageBody.replace(/[\u{10000}-\u{10FFFF}]/gu, "____"),
    MessageDeduplicationId: MessageDeduplicationId ?? byContent,
  };
}

export function digest(algorithm: "md5" | "sha256", text: string): string {
  return createHash(algorithm).update(text).digest("hex");
}

// Spans, as X-Ray subsegments sent to the UDP receiver that Lambda runs for a traced function.
// A span holds only what is written here: tracing libraries record errors whole, and those can quote a message.

import { AsyncLocalStorage } from "node:async_hooks";
import { randomBytes } from "node:crypto";
import { createSocket } from "node:dgram";
import { invocation } from "../../client/api/x-ray.js";
import type { Subject } from "../../model/erasure.js";
import { kindOf } from "./telemetry.js";

/** `ALL` is for work on several kinds of item, and `ERASURE` for the erasure table. */
export type ItemType = "META" | "TURN" | "SUMMARY" | "DEDUP" | "LOBBY" | "PRESENCE" | "ERASURE" | "ALL";

export interface SpanTags {
  /** Inherited from the enclosing span. Work on a whole customer has none. */
  readonly sessionId?: string;
  readonly itemType: ItemType;
}

interface Parent {
  readonly traceId: string;
  readonly id: string;
  readonly sessionId?: string;
}

const HEADER = '{"format":"json","version":1}\n';

const enclosing = new AsyncLocalStorage<Parent>();
const receiver = URL.parse(`udp://${process.env.AWS_XRAY_DAEMON_ADDRESS ?? ""}`);
const socket = receiver?.port
  ? createSocket("udp4")
      .on("error", () => undefined)
      .unref()
  : undefined;

/** Awaited, since Lambda freezes once the handler returns. A lost span fails nothing. */
function send(subsegment: object): Promise<unknown> {
  return new Promise((sent) => {
    socket?.send(HEADER + JSON.stringify(subsegment), Number(receiver?.port), receiver?.hostname, sent);
  });
}

/** The session that an action or a job is about. */
export function sessionOf({
  sessionId,
  subject,
}: {
  sessionId?: string;
  subject?: Subject;
}): string | undefined {
  return subject?.kind === "session" ? subject.id : sessionId;
}

export async function traced<Result>(
  name: string,
  tags: SpanTags,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const parent: Parent | undefined = socket && (enclosing.getStore() ?? invocation());
  if (!parent) return work();

  const { traceId } = parent;
  const span = { traceId, id: randomBytes(8).toString("hex"), sessionId: tags.sessionId ?? parent.sessionId };
  const startedAt = Date.now();
  let errorType: string | undefined;
  try {
    return await enclosing.run(span, work);
  } catch (error) {
    errorType = kindOf(error);
    throw error;
  } finally {
    await send({
      type: "subsegment",
      name,
      id: span.id,
      trace_id: traceId,
      parent_id: parent.id,
      start_time: startedAt / 1000,
      end_time: Date.now() / 1000,
      error: errorType !== undefined,
      annotations: { session_id: span.sessionId, item_type: tags.itemType, error_type: errorType },
    });
  }
}

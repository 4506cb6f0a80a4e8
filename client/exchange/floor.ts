// Whether a message is this handler's to answer, and what the answer must wait for. The API decides who
// has the floor, by model/floor.ts. Each list of turns here is in conversation order.

import type { ToolCall } from "../../model/api.js";
import { isFinal } from "../../model/final-reply.js";
import type { Optional } from "../../model/values.js";
import { filesOf } from "../attachments/held.js";
import { answerIn, finalReplyIn } from "./answer.js";
import type { ChatContext, ChatTurn } from "./types.js";

export interface Situation {
  readonly turns: readonly ChatTurn[];
  /** Absent if no message has it. The newest message is then the one to answer. */
  readonly floor?: Optional<string>;
  readonly withAgent: boolean;
  /** The message may have been stored before this handler began it. */
  readonly isRepeat: boolean;
}

export function needsAnswer({ turns, floor, withAgent, isRepeat }: Situation, messageId: string): boolean {
  const later = turns.slice(turns.findIndex(({ responseId }) => responseId === messageId) + 1);
  if (withAgent || later.some(({ role }) => role === "AGENT")) return false;
  if (finalReplyIn(answerIn(turns, messageId))) return false;
  const laterMessages = later.filter(({ role }) => role === "USER").map(({ responseId }) => responseId);
  if (!floor) return laterMessages.length === 0;
  // A later message that was answered in an outage never took the floor, so this one may still hold it.
  const isCovered = isRepeat && laterMessages.some((id) => answerIn(turns, id).some(isFinal));
  return floor === messageId && !isCovered;
}

/** A call that has no result. */
export interface OpenCall extends ToolCall {
  /** A deferred call waits for an approval or for the browser. */
  readonly state: "running" | "deferred";
  /** The turn that started its clock: the call's own, or its approval. */
  readonly startedBy: ChatTurn;
}

export function openCallsIn(turns: readonly ChatTurn[]): OpenCall[] {
  const open: OpenCall[] = [];
  for (const turn of turns.filter(({ superseded }) => !superseded)) {
    for (const call of turn.toolCalls ?? [])
      open.push({
        ...call,
        state: turn.pausedCalls?.includes(call.id) ? "deferred" : "running",
        startedBy: turn,
      });
    // Some models reuse an id, so a result is that of the latest call with it.
    const call = open.findLast(({ id }) => id === turn.toolCallId);
    if (!call) continue;
    if (turn.approval) open[open.indexOf(call)] = { ...call, state: "running", startedBy: turn };
    else open.splice(open.indexOf(call), 1);
  }
  return open;
}

/** A window that leaves turns out, and holds no reply, may have left out a call that is still running. */
export function mayHideWork({ summary, omittedTurns, turns }: ChatContext): boolean {
  const isCut = summary !== null || omittedTurns > 0;
  return isCut && !turns.some((turn) => turn.role === "AGENT" || isFinal(turn));
}

/** The start times of the tools that are running, and of other messages' uploads. */
export function workUnderWay(turns: readonly ChatTurn[], messageId: string): number[] {
  const running = openCallsIn(turns).filter(({ state }) => state === "running");
  const uploading = turns.filter(
    (turn) => turn.responseId !== messageId && filesOf(turn).some(({ notKept }) => notKept === "UPLOADING"),
  );
  return [...running.map(({ startedBy }) => startedBy), ...uploading].map(({ createdAt }) =>
    Date.parse(createdAt),
  );
}

/** How much longer `begin` waits. There is no lease, so the work of a handler that died only grows old. */
export function msToWait(situation: Situation, messageId: string, waitMs: number, now: number): number {
  if (!needsAnswer(situation, messageId)) return 0;
  return Math.max(0, ...workUnderWay(situation.turns, messageId).map((since) => since + waitMs - now));
}

// A model may bind the signature of its reasoning to everything before it. So a turn with reasoning carries a
// mark of how its prompt began, and the reasoning goes back only to a prompt that begins the same way.

import { createHash } from "node:crypto";
import { isFinal } from "../../model/final-reply.js";
import { bytesOf, filesOf } from "../attachments/held.js";
import { asNative, hasReasoning, isCutOff } from "./native.js";
import { answerOf, type Shown, shownOf, windowOf } from "./shown.js";
import { resultsOfCallsBefore } from "./tool-calls.js";
import type { PromptSource, PromptTurn } from "./types.js";

export interface Opening {
  /** The first turn of the window. */
  readonly fromTurnId?: string;
  readonly summaryThroughTurnId?: string;
  readonly hasOmitted: boolean;
}

/** How a prompt shows an exchange that is still open. */
export interface OpenExchange {
  /** The positions of the turns that go back as they came. */
  readonly asCame: ReadonlySet<number>;
  /** The positions of the turns whose calls go as text, because a signature among them no longer holds. */
  readonly asRecords: ReadonlySet<number>;
}

const VERSION = "1";
const DIGEST_LENGTH = 16;
const CLOSED: OpenExchange = { asCame: new Set(), asRecords: new Set() };

export function readOpening(mark: string): Opening {
  const [version, , omitted, from, through] = mark.split("|");
  if (version !== VERSION) return { hasOmitted: false };
  return {
    ...(from && { fromTurnId: from }),
    ...(through && { summaryThroughTurnId: through }),
    hasOmitted: omitted === "1",
  };
}

function contentOf({ role, content, toolCalls, isError, author, redacted }: PromptTurn): unknown {
  const calls = (toolCalls ?? []).map((call) => [call.name, call.arguments]);
  return [role, content ?? "", calls, Boolean(isError), author ?? "", Boolean(redacted)];
}

/** Such as a result whose sealed part only the process that saved it could show. */
function isWithheld(turn: PromptTurn | undefined): boolean {
  return asNative(turn?.native)?.stripped === true;
}

/** Each file, and whether this process can show it: an outage can hide one that is stored, or keep one from being. */
function filesIn(turn: PromptTurn): unknown[] {
  return filesOf(turn).map((file) => [
    file.id,
    file.notKept ? Boolean(bytesOf(file)) : bytesOf(file) !== null,
  ]);
}

/** Of all that comes before position `end` and is not the answer, and of how many turns go as records. */
function digestOf(shown: Shown, end: number, recorded: number, earlier: OpenExchange): string {
  const { turns, messageAt, summary, showsTheStart } = shown;
  const answer = new Set(answerOf(shown));
  const late = resultsOfCallsBefore(turns, messageAt + 1);
  const beginning = turns.filter((_, at) => late.has(at) || (at < end && !answer.has(at))).map(contentOf);
  const withheld = [...answer].slice(recorded).filter((at) => at < end && isWithheld(turns[at])).length;
  const files = turns.slice(0, end).flatMap(filesIn);
  const parts = [summary, showsTheStart, beginning, recorded, withheld, earlier.asCame.size, ...files];
  return createHash("sha256").update(JSON.stringify(parts)).digest("base64url").slice(0, DIGEST_LENGTH);
}

/** How many of the answer's turns, from its first, go as records. */
function countRecorded(shown: Shown, earlier: OpenExchange): number {
  let recorded = 0;
  answerOf(shown).forEach((position, index) => {
    const turn = shown.turns[position] as PromptTurn;
    const { opening } = turn;
    const native = asNative(turn.native);
    if (native?.voids) recorded = Math.max(recorded, index + 1 + native.voids);
    if (!opening || (isCutOff(turn) && !turn.toolCalls?.length) || index < recorded) return;
    // A reply that was cut off goes without its reasoning, and a model refuses its calls without that.
    const isWhole = native?.message && !native.stripped && !isCutOff(turn);
    if (!isWhole || opening.split("|")[1] !== digestOf(shown, position, recorded, earlier))
      recorded = index + 1;
  });
  return recorded;
}

function isFinished({ turns }: Shown, answer: number[]): boolean {
  return isFinal(turns[answer.at(-1) ?? -1]);
}

function exchangeOf(shown: Shown, earlier: OpenExchange): OpenExchange {
  const answer = answerOf(shown);
  const recorded = countRecorded(shown, earlier);
  // No model will go on from a finished answer, so its calls need no reasoning.
  if (recorded > 0 && isFinished(shown, answer)) return CLOSED;
  return {
    asCame: new Set([...earlier.asCame, shown.messageAt, ...answer.slice(recorded)]),
    asRecords: new Set(answer.slice(0, recorded)),
  };
}

/** A history that is read before the message is added, as LangChain's is, shows the exchange before as open. */
function exchangeBefore(shown: Shown): OpenExchange {
  const turns = shown.turns.slice(0, Math.max(shown.messageAt, 0));
  const before = { ...shown, turns, messageAt: turns.findLastIndex(({ role }) => role === "USER") };
  const open = exchangeOf(before, CLOSED);
  const differs = [...open.asCame].some((at) => {
    const { native, role } = turns[at] ?? {};
    return hasReasoning(native) || (role === "USER" && asNative(native)?.message);
  });
  return differs ? open : CLOSED;
}

/** The exchange before stays open for as long as an unfinished answer's signatures depend on that. */
function earlierShown(shown: Shown): OpenExchange {
  const recorded = countRecorded(shown, CLOSED);
  if (recorded === 0 || isFinished(shown, answerOf(shown))) return CLOSED;
  const earlier = exchangeBefore(shown);
  return countRecorded(shown, earlier) < recorded ? earlier : CLOSED;
}

export function openExchangeOf(shown: Shown): OpenExchange {
  return exchangeOf(shown, earlierShown(shown));
}

/** The model then saw as calls what every later prompt shows as records. */
function awaitsResults(shown: Shown, recorded: number): boolean {
  const answer = answerOf(shown).map((at) => shown.turns[at]);
  const answered = new Set(answer.map((turn) => turn?.toolCallId));
  const last = answer.findLastIndex((turn) => turn?.role === "ASSISTANT");
  return last < recorded && (answer[last]?.toolCalls ?? []).some(({ id }) => !answered.has(id));
}

function markOf(source: PromptSource, digest: string): string {
  const from = windowOf(source)[0]?.id;
  return [VERSION, digest, source.omittedTurns ? 1 : 0, from, source.summary?.throughTurnId].join("|");
}

/** The mark for a reply to the prompt made from `source`. It holds no text. */
export function openingOf(source: PromptSource): string {
  const shown = shownOf(source);
  const earlier = earlierShown(shown);
  const recorded = countRecorded(shown, earlier);
  if (awaitsResults(shown, recorded)) return unmatchedOpening(source);
  return markOf(source, digestOf(shown, shown.turns.length, recorded, earlier));
}

/** The mark for a reply to a history that was read first, and to the turns that were put after it. */
export function openingAfter(history: PromptSource, added: readonly PromptTurn[]): string {
  const source = { ...history, turns: [...history.turns, ...added], messageId: undefined };
  if (!added.some(({ role }) => role === "USER")) {
    return openingOf(history) === unmatchedOpening(history) ? unmatchedOpening(source) : openingOf(source);
  }
  const shown = shownOf(source);
  return markOf(source, digestOf(shown, shown.turns.length, 0, exchangeBefore(shown)));
}

/** The same window, with a digest that no prompt has. For a model that saw text which was then masked. */
export function unmatchedOpening(source: PromptSource): string {
  return markOf(source, "");
}

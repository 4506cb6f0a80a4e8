// A model may bind the signature of its reasoning to everything before it. So a signed turn is stored with a
// digest of its prompt, its `opening`. If the digest still holds, the turn goes back as it came. If not, as after
// a redaction, the answer up to there goes as text, since a model refuses calls that have lost their reasoning.

import { createHash } from "node:crypto";
import { isFinal } from "../../../model/final-reply.js";
import { bytesOf, filesOf } from "../../attachments/held.js";
import { hasReasoning } from "../native/labels.js";
import { asNative, isCutOff, isPaused } from "../native/native.js";
import type { PromptSource, PromptTurn } from "../types.js";
import { withoutOurTags } from "../wording.js";
import { awaitsResults, type Entry, type Shown, shownOf, turnsIn } from "./shown.js";

const VERSION = "2";
const DIGEST_LENGTH = 16;

/** For a reply to a prompt that can never be made again. */
export const LOST_OPENING = `${VERSION}|`;

function saidIn(turn: PromptTurn): unknown {
  const { role, content, toolCalls, isError, author, redacted, refusedFiles } = turn;
  const calls = (toolCalls ?? []).map((call) => [call.name, call.arguments]);
  // An outage can hide a file that is stored, or keep one from being stored.
  const files = filesOf(turn).map((file) => [
    file.id,
    file.notKept ? Boolean(bytesOf(file)) : bytesOf(file) !== null,
  ]);
  return [
    role,
    content ?? "",
    calls,
    Boolean(isError),
    author ?? "",
    Boolean(redacted),
    files,
    refusedFiles ?? [],
  ];
}

/** Masking, a limit or a redaction can take these away after the model has seen them. */
function keptOf({ native }: PromptTurn): unknown {
  return [Boolean(asNative(native)?.message), hasReasoning(native)];
}

/** Of the prompt that the model answered with `reply`, in which `asText` entries of the answer went as text. */
function openingOf(
  { summary, showsTheStart, instructions, entries, open }: Shown,
  reply: Entry,
  asText: number,
): string {
  const before = entries.slice(0, entries.indexOf(reply));
  const asCame = before.filter((entry) => open?.answer.includes(entry, asText));
  const said = [...instructions, ...turnsIn(before)].map(saidIn);
  const all = [summary, showsTheStart, said, asText, [...turnsIn(asCame), reply.turn].map(keptOf)];
  const digest = createHash("sha256").update(JSON.stringify(all)).digest("base64url");
  return `${VERSION}|${digest.slice(0, DIGEST_LENGTH)}`;
}

/** How many of the open answer's entries, from its first, go as text. */
export function countAsText(shown: Shown): number {
  let count = 0;
  shown.open?.answer.forEach((entry, at) => {
    const { turn, results } = entry;
    // A reply that was cut off goes without its reasoning, which matters only if it made calls.
    const isVoid = isCutOff(turn)
      ? results.length > 0
      : turn.opening && turn.opening !== openingOf(shown, entry, count);
    if (turn.opening && isVoid) count = at + 1;
  });
  return count;
}

/** No model goes on from a final reply. A turn that goes on from a paused one depends on that one's work. */
function isSigned(turn: PromptTurn, previous: PromptTurn | undefined): boolean {
  if (turn.role !== "ASSISTANT" || isFinal(turn)) return false;
  return hasReasoning(turn.native) || isPaused(turn) || (previous !== undefined && isPaused(previous));
}

/**
 * Gives each signed turn its opening. The model saw the prompt made from `history`, and then `turns` just as they
 * are given, so call this before they are masked or cut.
 */
export function withOpenings<Turn extends PromptTurn>(history: PromptSource, turns: readonly Turn[]): Turn[] {
  const marked: Turn[] = [];
  for (const turn of turns) {
    const needsOne = !turn.opening && isSigned(turn, marked.at(-1) ?? history.turns.at(-1));
    marked.push(needsOne ? { ...turn, opening: openingAfter(history, marked, turn) } : turn);
  }
  return marked;
}

function openingAfter(history: PromptSource, added: readonly PromptTurn[], turn: PromptTurn): string {
  const messages = added.filter(({ role }) => role === "USER");
  // A framework adds these to the history itself, so the model saw them unescaped.
  if (messages.some(({ content }) => withoutOurTags(content ?? "") !== (content ?? ""))) return LOST_OPENING;
  const seen = shownOf(history);
  const lastAsText = seen.open?.answer[countAsText(seen) - 1];
  // The model saw a waiting call as a call, or an older answer as text, and later prompts will show the reverse.
  if (lastAsText && added.length > 0 && (awaitsResults(lastAsText) || messages.length > 0))
    return LOST_OPENING;

  const messageId = messages.length > 0 ? undefined : history.messageId;
  // It is dated last, so that it follows every note that its prompt had.
  const reply = { ...turn, createdAt: "9999-12-31T00:00:00Z" };
  const shown = shownOf({ ...history, messageId, turns: [...history.turns, ...added, reply] });
  const entry = shown.entries.find((each) => each.turn === reply);
  return entry ? openingOf(shown, entry, countAsText(shown)) : LOST_OPENING;
}

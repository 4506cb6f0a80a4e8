// A model may bind the signature of its reasoning to everything before it. So a signed turn is stored with a
// digest of its prompt, its `opening`. If the digest still holds, the turn goes back as it came. If not, as after
// a redaction, the answer up to there goes as text, since a model refuses calls that have lost their reasoning.

import { createHash } from "node:crypto";
import { isFinal } from "../../../model/final-reply.js";
import { bytesOf, filesOf } from "../../attachments/held.js";
import { hasReasoning } from "../native/labels.js";
import { asNative, isCutOff, isPaused } from "../native/native.js";
import type { Entry, PromptSource, PromptTurn } from "../types.js";
import { withoutOurTags } from "../wording.js";
import { awaitsResults, type Shown, shownOf, turnsIn } from "./shown.js";

const VERSION = "2";
const DIGEST_LENGTH = 16;

/** Matches no digest. It is for a reply whose prompt cannot be made again from the stored turns. */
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

/** Whether a turn still has its message and its reasoning. Masking, a size limit or a redaction can remove either. */
function keptOf({ native }: PromptTurn): unknown {
  return [Boolean(asNative(native)?.message), hasReasoning(native)];
}

/** The digest of the prompt that the model answered with `reply`. The first `asText` entries of the answer were text in it. */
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

/**
 * Whether a turn is valid only after the very prompt that it answered. A final reply never goes back signed. A paused
 * turn and the next one share a search or another piece of the provider's work, so both count.
 */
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
  // The turns that were added change how the voided answer is shown, so no later prompt is the one that the model saw:
  // a call that was left open becomes text once it has its result, and after a new message text becomes calls again.
  if (lastAsText && added.length > 0 && (awaitsResults(lastAsText) || messages.length > 0))
    return LOST_OPENING;

  const messageId = messages.length > 0 ? undefined : history.messageId;
  // The reply has no time yet. A late one puts it after any note that a handoff has ended, as it was for the model.
  const reply = { ...turn, createdAt: "9999-12-31T00:00:00Z" };
  const shown = shownOf({ ...history, messageId, turns: [...history.turns, ...added, reply] });
  const entry = shown.entries.find((each) => each.turn === reply);
  return entry ? openingOf(shown, entry, countAsText(shown)) : LOST_OPENING;
}

// From what `save` is given to the turns that are stored.

import { turnFields } from "../../model/turn-fields.js";
import { givenOnly, isGiven } from "../../model/values.js";
import { checkJson } from "../checks.js";
import type { Redact } from "../redact.js";
import { restored, type Fields } from "./native-json.js";
import { asNative, type Format, hasReasoning, isCutOff } from "./native.js";
import { openingAfter, unmatchedOpening } from "./opening.js";
import { type SavedItem, savedItemOf, withoutRepeats } from "./repeats.js";
import { type Reply, turnsOfReply } from "./reply.js";
import { isKeptWhole } from "./seen.js";
import { storable } from "./storable.js";
import type { PromptSource, PromptTurn, TurnDraft } from "./types.js";

/** What an exchange remembers from one save to the next. It is plain JSON, and holds unmasked text. */
export interface ReplyMemo {
  readonly saved: readonly SavedItem[];
  readonly held: Readonly<Record<string, unknown>>;
  readonly isAltered: boolean;
}

export const EMPTY_MEMO: ReplyMemo = { saved: [], held: {}, isAltered: false };

export interface PreparedReply {
  /** Masked and within the API's limits. Empty if all of the reply was saved before. */
  readonly turns: TurnDraft[];
  /** One of them was cut off, so the customer has seen its text. */
  readonly isCutOff: boolean;
  /** The memo to keep once the turns are saved, given their response ids in order. */
  memoAfter(responseIds: readonly string[]): ReplyMemo;
}

function fieldsIn(draft: TurnDraft): TurnDraft {
  const names: string[] = turnFields().map(({ name }) => name);
  return Object.fromEntries(
    Object.entries(draft).filter(([name, value]) => names.includes(name) && isGiven(value)),
  ) as TurnDraft;
}

export function withHeld<Source extends PromptSource>(source: Source, { held }: ReplyMemo): Source {
  if (Object.keys(held).length === 0) return source;
  const turns = source.turns.map((turn) => ({ ...turn, native: held[turn.responseId ?? ""] ?? turn.native }));
  return { ...source, turns };
}

export async function prepareReply(
  reply: Reply,
  stored: PromptSource,
  memo: ReplyMemo,
  { redact, metadata, partial }: { redact?: Redact; metadata?: unknown; partial?: boolean } = {},
): Promise<PreparedReply> {
  const source = withHeld(stored, memo);
  const given = [reply].flat();
  const fresh = withoutRepeats(given, memo.saved);
  const hasRepeats = fresh.length < given.length;
  if (hasRepeats && fresh.length === 0) return { turns: [], isCutOff: false, memoAfter: () => memo };
  const opening = hasRepeats && memo.isAltered ? unmatchedOpening(source) : undefined;
  const ofLast = givenOnly({ metadata, partial: partial ? true : undefined });
  const drafts = turnsOfReply(fresh)
    .map((draft) => (opening && hasReasoning(draft.native) ? { ...draft, opening } : draft))
    .map((draft, at, all) => fieldsIn(at === all.length - 1 ? { ...draft, ...ofLast } : draft));
  drafts.forEach(checkJson);
  const prepared = await Promise.all(drafts.map((draft) => storable(draft, source, redact)));
  return {
    turns: prepared.map(({ turn }) => turn),
    isCutOff: drafts.some(isCutOff),
    memoAfter: (ids) => ({
      saved: [...memo.saved, ...fresh.map(savedItemOf)],
      held: {
        ...memo.held,
        ...givenOnly(Object.fromEntries(ids.map((id, at) => [id, prepared[at]?.heldNative]))),
      },
      isAltered:
        memo.isAltered || drafts.some((draft, at) => !isKeptWhole(draft, prepared[at]?.turn ?? draft)),
    }),
  };
}

export function withOpenings<Turn extends PromptTurn>(history: PromptSource, turns: readonly Turn[]): Turn[] {
  return turns.map((turn, at) =>
    hasReasoning(turn.native) ? { ...turn, opening: openingAfter(history, turns.slice(0, at)) } : turn,
  );
}

export function messageOf(turn: PromptTurn, format: Format): Fields | undefined {
  const native = asNative(turn.native);
  return native?.format === format && native.message ? restored(native.message, turn) : undefined;
}

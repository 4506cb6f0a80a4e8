// From what `save` is given to the turns that are stored.

import { bodyOf, promptOf, turnFields } from "../../../model/turn-fields.js";
import { givenOnly, isGiven } from "../../../model/values.js";
import { checkJson } from "../../checks.js";
import type { Redact } from "../../mask.js";
import { LOST_OPENING, withOpenings } from "../build/signatures.js";
import { isCutOff } from "../native/native.js";
import type { PromptSource, TurnDraft } from "../types.js";
import { withStorableIds } from "./fit.js";
import { type SavedItem, savedItemOf, withoutRepeats } from "./repeats.js";
import { type Reply, turnsOfReply } from "./reply.js";
import { storable } from "./storable.js";
import { withModel } from "./usage.js";

/** What an exchange remembers from one save to the next. It is plain JSON, and may hold unmasked text. */
export interface ReplyMemo {
  readonly saved: readonly SavedItem[];
  /** By response id, a `native` that may not be stored whole, such as one whose signed block masking would break. */
  readonly held: Readonly<Record<string, unknown>>;
  /** A turn was masked or cut on its way to the table. */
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

/** A draft can be a whole stored turn, whose id and time are not this one's. */
function fieldsIn(draft: TurnDraft): TurnDraft {
  const names: string[] = turnFields().map(({ name }) => name);
  return Object.fromEntries(
    Object.entries(draft).filter(([name, value]) => names.includes(name) && isGiven(value)),
  ) as TurnDraft;
}

/** The source that an exchange's own prompts are made from. */
export function withHeld<Source extends PromptSource>(stored: Source, { held }: ReplyMemo): Source {
  const natives = new Map<unknown, unknown>(Object.entries(held));
  if (natives.size === 0) return stored;
  const turns = stored.turns.map((turn) => ({
    ...turn,
    native: natives.get(turn.responseId) ?? turn.native,
  }));
  return { ...stored, turns };
}

interface Reading {
  readonly redact?: Redact;
  readonly metadata?: unknown;
  readonly partial?: boolean;
  /** The model that was asked, for a response that names none. */
  readonly model?: string;
}

export async function prepareReply(
  reply: Reply,
  stored: PromptSource,
  memo: ReplyMemo,
  { redact, metadata, partial, model }: Reading = {},
): Promise<PreparedReply> {
  const given = [reply].flat();
  const fresh = withoutRepeats(given, memo.saved);
  const hasRepeats = fresh.length < given.length;
  if (hasRepeats && fresh.length === 0) return { turns: [], isCutOff: false, memoAfter: () => memo };

  const ofLast = givenOnly({ metadata, partial: partial ? true : undefined });
  const read = turnsOfReply(fresh).map((draft, at, all) =>
    fieldsIn({
      ...draft,
      usage: draft.usage && withModel(draft.usage, model),
      ...(at === all.length - 1 && ofLast),
    }),
  );
  read.forEach(checkJson);
  // A caller that saves a growing list also sends that list to the model, so the model never saw the masked or cut turns.
  const isLost = hasRepeats && memo.isAltered;
  const drafts = withOpenings(withHeld(stored, memo), read.map(withStorableIds)).map((draft) =>
    isLost && draft.opening ? { ...draft, opening: LOST_OPENING } : draft,
  );
  const prepared = await Promise.all(drafts.map((draft) => storable(draft, { turns: [] }, redact)));
  const turns = prepared.map(({ turn }) => turn);
  const said = (all: TurnDraft[]): string => all.map((turn) => promptOf(bodyOf(turn))).join();
  return {
    turns,
    isCutOff: drafts.some(isCutOff),
    memoAfter: (ids) => ({
      saved: [...memo.saved, ...fresh.map(savedItemOf)],
      held: {
        ...memo.held,
        ...givenOnly(Object.fromEntries(ids.map((id, at) => [id, prepared[at]?.heldNative]))),
      },
      isAltered: memo.isAltered || said(drafts) !== said(turns),
    }),
  };
}

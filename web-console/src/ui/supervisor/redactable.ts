// The three kinds of text that a supervisor can redact, in one shape: turns, notes and the parts of a session.

import type { Attachment, Handoff, Note, Session, SessionPart, Turn } from "../../../../model/api.js";
import { redactNote, redactSession, redactTurn } from "../../api/privacy.js";
import { comparable, unescaped, wordsOf } from "../../state/comparable.js";
import type { Conversation } from "../../state/conversation.js";
import type { Desk } from "../../state/desk.js";
import { repeatFinder, type Repeat } from "../../state/repeats.js";
import { momentOf } from "../format.js";
import { ROLES } from "../transcript/turn.js";
import { keyOf, type RedactableKind } from "./redact-button.js";

export interface Redactable {
  readonly kind: RedactableKind;
  readonly key: string;
  /** Tells it from the others in a list. */
  readonly label: string;
  readonly text: string;
  readonly files: readonly Attachment[];
  /** Ends once this console has stopped showing it. */
  readonly redact: (conversation: Conversation, desk: Desk) => Promise<void>;
}

const unlessEmpty = (json: unknown): string | undefined =>
  typeof json === "string" && json !== "{}" ? json : undefined;

/** A part of a handoff is redacted in all of the session's handoffs at once. */
const joined = (texts: (string | null | undefined)[]): string | undefined =>
  [...new Set(texts)].filter(Boolean).join("\n") || undefined;

interface Part {
  readonly name: string;
  readonly textOf: (session: Session, closed: readonly Handoff[]) => string | undefined;
}

export const PARTS: Record<SessionPart, Part> = {
  HANDOFF_REASON: {
    name: "the handoff's reason",
    textOf: ({ handoff }, closed) => joined([handoff, ...closed].map((each) => each?.reason)),
  },
  RATING_COMMENT: {
    name: "the rating's comment",
    textOf: (_, closed) => joined(closed.map(({ ratingComment }) => ratingComment)),
  },
  PAGE_CONTEXT: { name: "the customer's page", textOf: ({ pageContext }) => unlessEmpty(pageContext) },
  STATE: { name: "the session's state", textOf: ({ state }) => unlessEmpty(state) },
};

function ofTurn(turn: Turn): Redactable {
  const json = [turn.metadata, turn.annotations].map((value) => unescaped(unlessEmpty(value) ?? ""));
  const files = turn.attachments ?? [];
  return {
    kind: "turn",
    key: keyOf("turn", turn.id),
    label: `${ROLES[turn.role].label} · ${momentOf(turn.createdAt)}`,
    text: [wordsOf(turn), ...files.map(({ name }) => name), ...json].filter(Boolean).join("\n"),
    files,
    redact: async ({ sessionId, live }) => live.accept(await redactTurn(sessionId, turn.id)),
  };
}

function ofNote({ noteId, text, authorName }: Note): Redactable {
  return {
    kind: "note",
    key: keyOf("note", noteId),
    label: `Private note · ${authorName ?? ""}`,
    text: text ?? "",
    files: [],
    redact: async ({ sessionId, notes }) => notes.accept(await redactNote(sessionId, noteId)),
  };
}

function ofPart(session: Session, closed: readonly Handoff[], part: SessionPart): Redactable {
  return {
    kind: "part",
    key: keyOf("part", part),
    label: PARTS[part].name,
    text: unescaped(PARTS[part].textOf(session, closed) ?? ""),
    files: [],
    async redact({ sessionId, live }, { queue }) {
      await redactSession(sessionId, [part]);
      // The queue's index can trail, so it is read twice.
      queue.readSoon();
      await Promise.all([live.check(), queue.read()]);
    },
  };
}

/** All that is not redacted yet. Of two copies of a turn, the later in `turns` stands. */
export function redactablesIn(
  session: Session,
  turns: readonly Turn[],
  notes: readonly Note[],
  closed: readonly Handoff[],
): Redactable[] {
  const latest = [...new Map(turns.map((turn) => [turn.id, turn])).values()];
  const parts = (Object.keys(PARTS) as SessionPart[]).map((part) => ofPart(session, closed, part));
  return [
    ...latest.filter(({ redacted }) => !redacted).map(ofTurn),
    ...notes.filter(({ text }) => text !== null).map(ofNote),
    ...parts.filter(({ text }) => text !== ""),
  ];
}

/** Every result of a tool has the same keys, and they identify nobody. The rest keeps its positions. */
const withoutJsonKeys = (text: string): string =>
  text.replace(/"[a-zA-Z_]+":/g, (key) => ":".repeat(key.length));

/** Those of `others` that repeat the source's identifying text or one of its files, by key. */
export function repeatsOf(source: Redactable, others: readonly Redactable[]): Map<string, Repeat> {
  const findIn = repeatFinder(withoutJsonKeys(source.text));
  const repeats = new Map<string, Repeat>();
  for (const { key, text: original, files } of others) {
    const text = comparable(original);
    const repeat = findIn(withoutJsonKeys(text));
    const hasSameFile = files.some(({ id }) => source.files.some((file) => file.id === id));
    if (repeat ?? hasSameFile) repeats.set(key, { start: 0, end: 0, ...repeat, text });
  }
  return repeats;
}

// Stores one conversation of a file. Each step can be repeated, so an interrupted import can be too.

import { isMemoryError, type MemoryClient, type Session, type Turn } from "../../client/index.js";
import { MAX_STATE_KEYS_AT_ONCE } from "../../model/limits.js";
import { isGiven } from "../../model/values.js";
import { BadRecord, type Conversation, type FileTurn, INSTRUCTIONS_ID } from "../files/conversation.js";

export interface Stored {
  readonly turn: Turn;
  readonly duplicate: boolean;
}

const UNMARKED =
  "Its redacted turns are stored empty but not marked as redacted, which takes the privacy grant.";

async function firstTurnOf(
  memory: MemoryClient,
  { sessionId, turnCount }: Session,
): Promise<Turn | undefined> {
  if (turnCount === 0) return undefined;
  return (await memory.turns({ sessionId, limit: 1, consistent: true }).next()).value ?? undefined;
}

/**
 * Leaves out a record's `system` text if an earlier import stored the session without it, since it
 * would now land at the end.
 */
function withoutLateInstructions(turns: FileTurn[], first: Turn | undefined): FileTurn[] {
  return turns.filter(
    ({ responseId }) => responseId !== INSTRUCTIONS_ID || !first || first.responseId === responseId,
  );
}

/**
 * Checked before writing. In each of these cases the API would accept some turns, and leave part of
 * a conversation or a mix of two.
 */
function checkFits({ turnCount, status }: Session, first: Turn | undefined, turns: FileTurn[]): void {
  if (status === "CLAIMED" && turnCount < turns.length) {
    throw new BadRecord("An agent holds the session with this id. Import it after its release.");
  }
  if (first && turns.length > 0 && !turns.some(({ responseId }) => responseId === first.responseId)) {
    throw new BadRecord("A session with this id holds another conversation. Give the record a new id.");
  }
}

/**
 * A clear also forgets what was redacted, so only a conversation that is sure to have begun since
 * may go in.
 */
function checkNotCleared({ clearedAt }: Session, began: string | undefined): void {
  if (!clearedAt || (began && Date.parse(began) >= Date.parse(clearedAt))) return;
  throw new BadRecord(
    "The session with this id has been cleared, and the record could bring back what was removed. Give it a new id.",
  );
}

/** False if the caller lacks the privacy grant. */
async function markRedacted(memory: MemoryClient, sessionId: string, turnId: string): Promise<boolean> {
  try {
    await memory.redactTurn({ sessionId, turnId });
    return true;
  } catch (error) {
    if (isMemoryError(error, "Unauthorized")) return false;
    throw error;
  }
}

async function isSummarized(memory: MemoryClient, sessionId: string, turnId: string): Promise<boolean> {
  const { summary } = await memory.context({ sessionId, maxTurns: 1, consistent: true });
  return summary !== null && summary.throughTurnId >= turnId;
}

async function storeState(memory: MemoryClient, sessionId: string, state: object): Promise<void> {
  const entries = Object.entries(state);
  while (entries.length > 0) {
    await memory.updateSession({
      sessionId,
      state: Object.fromEntries(entries.splice(0, MAX_STATE_KEYS_AT_ONCE)),
    });
  }
}

/** Files that are there already are not sent again. */
async function storeFiles(
  memory: MemoryClient,
  sessionId: string,
  { responseId, attachments: records }: FileTurn,
  files: Conversation["files"],
): Promise<void> {
  const attachments = (records ?? []).flatMap(({ id, mediaType, notKept }) => {
    const bytes = notKept ? undefined : files?.get(id);
    return bytes ? [{ bytes, mediaType }] : [];
  });
  await memory.uploadFiles({ sessionId, responseId, attachments });
}

/** Gives a note for the user if something could not be stored exactly as the file has it. */
export async function store(
  memory: MemoryClient,
  {
    sessionId,
    customerId,
    tier,
    pageContext,
    state,
    createdAt,
    updatedAt,
    turns,
    files,
    summary,
  }: Conversation,
  onTurn: (stored: Stored) => void,
): Promise<string | undefined> {
  const session = await memory.startSession({ sessionId, customerId, tier, pageContext });
  checkNotCleared(session, turns[0]?.createdAt ?? updatedAt);
  const first = await firstTurnOf(memory, session);
  // An import into the very session that was exported skips its replaced answers: the session still
  // has them, or they have been removed since.
  const isSource = session.createdAt === createdAt;
  const wanted = withoutLateInstructions(turns, first).filter(({ replaced }) => !(replaced && isSource));
  checkFits(session, first, wanted);
  // Only into a session that is still empty: any other may have changed its state, or had it redacted.
  if (state && !session.state && session.turnCount === 0) await storeState(memory, sessionId, state);

  let note: string | undefined;
  let throughTurnId: string | undefined;
  let hasAdded = false;
  let isSummaryTainted = false;
  for (const { redacted, replaced, annotations, ...input } of wanted) {
    await storeFiles(memory, sessionId, input, files);
    // The file records what already happened, so no turn may be refused or withheld as overtaken.
    const stored = await memory.appendTurn({ ...input, sessionId, evenIfOvertaken: true, shown: true });
    const { turn } = stored;
    onTurn(stored);
    if (isGiven(annotations) && turn.annotations === null && !turn.redacted) {
      await memory.annotateTurn({ sessionId, responseId: input.responseId, annotations });
    }
    hasAdded ||= !stored.duplicate;
    if (redacted && !turn.redacted && !(await markRedacted(memory, sessionId, turn.id))) note = UNMARKED;
    // The file's summary could bring back a text that was redacted after the export.
    if (turn.redacted && !redacted && !throughTurnId) isSummaryTainted = true;
    if (input.responseId === summary?.throughResponseId) throughTurnId = turn.id;
  }

  if (summary && throughTurnId && !isSummaryTainted) {
    const isWanted = hasAdded || !(await isSummarized(memory, sessionId, throughTurnId));
    if (isWanted) await memory.putSummary({ sessionId, text: summary.text, throughTurnId });
  }
  return note;
}

/**
 * Gives how many notes it left out: all of them for a caller without the privacy grant, and
 * otherwise none.
 */
export async function storeNotes(
  memory: MemoryClient,
  { sessionId, notes = [] }: Conversation,
): Promise<number> {
  try {
    for (const note of notes) {
      const { redacted } = await memory.restoreNote({ ...note, sessionId });
      if (!note.text && !redacted) await memory.redactNote({ sessionId, noteId: note.noteId });
    }
    return 0;
  } catch (error) {
    if (isMemoryError(error, "Unauthorized")) return notes.length;
    throw error;
  }
}

import type { RestoreNoteInput, Tier } from "../../model/api.js";
import type { SessionTexts } from "../../model/session-texts.js";
import type { TurnFields } from "../../model/turn-fields.js";

export interface Message extends TurnFields {
  readonly createdAt?: string;
  readonly annotations?: unknown;
  readonly redacted?: boolean | null;
}

export interface FileTurn extends Message {
  readonly responseId: string;
  /** One of an export's `replacedAnswers`, which comes back as a superseded turn. */
  readonly replaced?: boolean;
}

/** What every format is read into: a whole session. */
export interface Conversation extends Partial<SessionTexts> {
  readonly sessionId: string;
  readonly customerId?: string | null;
  readonly tier?: Tier;
  /** When the API started the session and last wrote to it, which only an export knows. */
  readonly createdAt?: string;
  readonly updatedAt?: string;
  readonly turns: FileTurn[];
  /** The bytes of the turns' attachments, by id. */
  readonly files?: ReadonlyMap<string, Uint8Array>;
  readonly summary?: { text: string; throughResponseId: string };
  readonly notes?: Omit<RestoreNoteInput, "sessionId">[];
}

export interface Problem {
  readonly line: number;
  /** Never quotes the file. */
  readonly problem: string;
}

export type Entry = Problem | { readonly line: number; readonly conversation: Conversation };

/** A fault of one record. The rest of the file is still read. */
export class BadRecord extends Error {}

export function orProblem<Value>(line: number, read: () => Value): Value | Problem {
  try {
    return read();
  } catch (error) {
    // JSON.stringify recurses, and a record can nest deeper than the stack.
    if (error instanceof RangeError) return { line, problem: "The record is nested too deeply." };
    if (error instanceof BadRecord) return { line, problem: error.message };
    throw error;
  }
}

/** Stored ids depend on this, so it must never change: a later import would double every turn. */
export function numbered(messages: Message[]): FileTurn[] {
  return messages.map((message, position) => ({ ...message, responseId: `import-${position}` }));
}

/**
 * The response id of a chat record's `system` text. Release 1.0 did not import that text, so it
 * must not shift the other turns' numbers or change a session id that is made from the content.
 */
export const INSTRUCTIONS_ID = "import-system";

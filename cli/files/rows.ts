// Gathers rows into sessions, in CSV or JSON. A row holds a message or an exchange, and sessions may be interleaved.

import { z } from "zod";
import { turnLimitFor } from "../../model/rules.js";
import { BadRecord, type Conversation, type Entry, type Message, orProblem } from "./conversation.js";
import { refuse } from "./fields.js";
import { withOlderCallIds } from "./messages.js";
import { conversationOf } from "./record.js";

const isoTime = z.iso.datetime({ offset: true });

export const timestamp = z
  .string()
  .trim()
  .optional()
  .transform((text, context) => {
    if (!text) return undefined;
    if (/^\d{10}(\.\d+|\d{3})?$/.test(text)) {
      return new Date(Number(text) * (/^\d{13}$/.test(text) ? 1 : 1000)).toISOString();
    }
    const iso = text
      .replace(/ ?UTC$/, "Z")
      .replace(" ", "T")
      .replace(/(T\d\d:\d\d)(?!:)/, "$1:00")
      .replace(
        / ?([+-]\d\d):?(\d\d)?$/,
        (_zone, hours: string, minutes?: string) => `${hours}:${minutes ?? "00"}`,
      );
    if (isoTime.safeParse(iso).success) return new Date(iso).toISOString();
    return refuse(
      context,
      "is ambiguous or not a time. Write it with a zone, as 2025-01-31T09:30:00+09:00, or pass --ignore-timestamps",
    );
  });

export interface RowFields {
  readonly sessionId?: string | null;
  readonly customerId?: string | null;
  readonly timestamp?: string;
  readonly messages: Message[];
}

export interface SessionRow {
  readonly line: number;
  /** The same for all rows of one session, and empty if that cannot be told. */
  readonly key: string;
  /** Throws BadRecord. */
  read(): RowFields;
}

/** An empty cell is no message: the customer left, or the bot spoke first. */
export function exchangeOf(
  question: string | null | undefined,
  answer: string | null | undefined,
): Message[] {
  const messages: Message[] = [
    { role: "USER", content: question },
    { role: "ASSISTANT", content: answer },
  ];
  return messages.filter(({ content }) => content?.trim());
}

/** Collects one session's rows. */
class Draft {
  readonly #messages: Message[] = [];
  #sessionId: string | null | undefined;
  #customerId: string | undefined;
  isSpoiled = false;

  constructor(readonly line: number) {}

  add(row: RowFields): void {
    this.#sessionId = row.sessionId;
    if (row.customerId && row.customerId !== (this.#customerId ??= row.customerId)) {
      throw new BadRecord("The session's rows name two different customers.");
    }
    const first = this.#messages[0];
    if (first && !first.createdAt !== !row.timestamp) {
      throw new BadRecord("Only some of the session's rows have a timestamp. Try --ignore-timestamps.");
    }
    if (this.isSpoiled) return;
    for (const message of row.messages) this.#messages.push({ ...message, createdAt: row.timestamp });
    const limit = turnLimitFor("ASSISTANT");
    if (this.#messages.length > limit) {
      throw new BadRecord(
        `The session has over ${limit} messages. Give each conversation its own session_id.`,
      );
    }
  }

  finish(): Conversation {
    const timeOf = (message: Message): number => (message.createdAt ? Date.parse(message.createdAt) : 0);
    const messages = withOlderCallIds(this.#messages.toSorted((a, b) => timeOf(a) - timeOf(b)));
    return conversationOf({ sessionId: this.#sessionId, customerId: this.#customerId }, messages);
  }
}

/** Takes a file's rows in order, and gives each session once it is whole. It holds only those that are under way. */
export class Sessions {
  readonly #drafts = new Map<string, Draft>();

  private constructor(private readonly rowsLeft: Map<string, number>) {}

  /** Reads the rows a first time, to know where each session ends. */
  static async of(rows: AsyncIterable<SessionRow>): Promise<Sessions> {
    const counts = new Map<string, number>();
    for await (const { key } of rows) counts.set(key, (counts.get(key) ?? 0) + 1);
    return new Sessions(counts);
  }

  *add(row: SessionRow): Generator<Entry> {
    const { key, line } = row;
    const draft = this.#drafts.get(key) ?? new Draft(line);
    this.#drafts.set(key, draft);

    const problem = orProblem(line, () => draft.add(row.read()));
    if (problem) {
      // The whole session is left out. Without this row the later ones would get the wrong response
      // ids, and importing a corrected file would conflict.
      draft.isSpoiled = true;
      yield key ? { line, problem: `${problem.problem} Its session is left out.` } : problem;
    }
    const left = (this.rowsLeft.get(key) ?? 0) - 1;
    this.rowsLeft.set(key, left);
    if (left > 0) return;
    this.#drafts.delete(key);
    if (!draft.isSpoiled) yield { line: draft.line, conversation: draft.finish() };
  }
}

// Reads back the JSON Lines that `export` writes.

import { z } from "zod";
import { asAnnotations } from "../../model/annotations.js";
import { EXPORT_FORMAT, EXPORT_VERSION } from "../../model/export-file.js";
import { SESSION_TEXTS, type SessionTexts } from "../../model/session-texts.js";
import { type FieldKind, type TURN_FIELDS, turnFields } from "../../model/turn-fields.js";
import { isGiven } from "../../model/values.js";
import { type Conversation, type Entry, type FileTurn, orProblem, type Problem } from "./conversation.js";
import { ExportedFiles, fileLine } from "./export-files.js";
import { parse } from "./fields.js";
import { withReplacedAnswers } from "./replaced-answers.js";

export function isExportLine(value: unknown): boolean {
  return (Object(value) as { format?: unknown }).format === EXPORT_FORMAT;
}

const header = z.object({
  version: z.int().min(1),
  end: z.object({ lines: z.int() }).optional(),
  file: fileLine.optional(),
});

const TEXT = z.string().nullish();
const VALUE = z.unknown().optional();

const SCHEMAS = {
  text: TEXT,
  calls: z.array(z.object({ id: z.string(), name: z.string(), arguments: z.string() })).nullish(),
  json: VALUE,
  native: VALUE,
  files: z
    .array(
      z.object({
        id: z.string(),
        mediaType: z.string(),
        name: TEXT,
        size: z.int(),
        notKept: z.enum(["OUTAGE", "TOO_LARGE", "MISSING", "UPLOADING"]).nullish(),
      }),
    )
    .nullish(),
  role: z.enum(["USER", "ASSISTANT", "SYSTEM", "TOOL", "AGENT"]),
  id: TEXT,
  ids: z.array(z.string()).nullish(),
  flag: z.boolean().nullish(),
  usage: z
    .object({
      model: TEXT,
      inputTokens: z.int(),
      outputTokens: z.int(),
      cacheReadTokens: z.int(),
      cacheWriteTokens: z.int(),
    })
    .nullish(),
} satisfies Record<FieldKind, z.ZodType>;

const TURN_SHAPE = Object.fromEntries(turnFields().map(({ name, kind }) => [name, SCHEMAS[kind]])) as {
  [Name in keyof typeof TURN_FIELDS]: (typeof SCHEMAS)[(typeof TURN_FIELDS)[Name]["kind"]];
};

const TEXTS_SHAPE = Object.fromEntries(
  Object.values(SESSION_TEXTS).map(({ field }) => [field, VALUE]),
) as Record<keyof SessionTexts, typeof VALUE>;

const exportedTurn = z.object({
  id: z.string(),
  responseId: z.string(),
  ...TURN_SHAPE,
  annotations: VALUE.transform((value) => (isGiven(value) ? asAnnotations(value) : undefined)),
  redacted: z.boolean().nullish(),
  createdAt: z.iso.datetime({ offset: true }),
});

const TIME = z.iso.datetime({ offset: true }).optional().catch(undefined);

const sessionLine = z.object({
  part: z.int().min(0),
  continued: z.boolean(),
  session: z.object({
    sessionId: z.string(),
    customerId: z.string().nullish(),
    tier: z.enum(["GUEST", "STANDARD", "PREMIUM"]),
    ...TEXTS_SHAPE,
    createdAt: TIME,
    updatedAt: TIME,
  }),
  turns: z.array(exportedTurn),
  replacedAnswers: z.array(exportedTurn).default([]),
  summaries: z.array(z.object({ text: z.string(), throughTurnId: z.string() })),
  notes: z
    .array(
      z.object({
        noteId: z.string(),
        text: TEXT,
        authorId: z.string(),
        authorName: z.string(),
        createdAt: z.iso.datetime({ offset: true }),
      }),
    )
    .nullish(),
});

type SessionLine = z.output<typeof sessionLine>;

/**
 * A replaced answer as a superseded turn. Its response id may now belong to the answer that
 * replaced it, so it gets a new one, and no `replyTo`.
 */
function setAside({
  id,
  role,
  content,
  annotations,
  redacted,
  blocked,
  withheld,
  partial,
  usage,
  traceId,
  createdAt,
}: SessionLine["turns"][number]): FileTurn {
  const labels = { redacted, blocked, withheld, partial, usage, traceId, superseded: true, replaced: true };
  return { responseId: `import-replaced-${id}`, role, content, annotations, createdAt, ...labels };
}

function turnsOf(parts: SessionLine[]): FileTurn[] {
  const answers = parts.flatMap((part) => part.replacedAnswers);
  const replacedIds = new Set(answers.map(({ id }) => id));
  return withReplacedAnswers(
    parts.flatMap((part) => part.turns),
    answers,
  ).map(({ id, ...turn }) => (replacedIds.has(id) ? setAside({ id, ...turn }) : turn));
}

function joined(session: SessionLine["session"], parts: SessionLine[]): Conversation {
  const turns = parts.flatMap((part) => part.turns);
  // Summaries come newest first, and the newest covers all that the others do.
  const [newest] = parts.flatMap((part) => part.summaries);
  const through = turns.find((turn) => turn.id === newest?.throughTurnId);
  const summary =
    through && newest?.text.trim() ? { text: newest.text, throughResponseId: through.responseId } : undefined;
  const notes = parts.flatMap((part) => part.notes ?? []);
  return { ...session, turns: turnsOf(parts), summary, notes };
}

/**
 * Takes the lines of one file in order, and gives each session once it is whole. The file may be
 * several exports joined together.
 */
export class ExportReader {
  #lines = 0;
  readonly #files = new ExportedFiles();
  #open: { line: number; sessionId: string; parts: SessionLine[] } | undefined;

  *read(line: number, value: unknown): Generator<Entry> {
    const parsed = orProblem(line, () => {
      const { version, end, file } = parse(header, value);
      if (version > EXPORT_VERSION) {
        throw new Error(
          `line ${line}: The export has version ${version}, and this release reads ${EXPORT_VERSION}. Upgrade manga-memory.`,
        );
      }
      return end ?? file ?? parse(sessionLine, value);
    });
    this.#lines += 1;
    if ("problem" in parsed) yield parsed;
    else if ("base64" in parsed) this.#files.add(parsed);
    else if ("session" in parsed) yield* this.#add(line, parsed);
    else {
      const found = this.#lines - 1;
      this.#lines = 0;
      if (found !== parsed.lines)
        yield { line, problem: `The export had ${parsed.lines} lines, and ${found} were read.` };
    }
  }

  *finish(line: number): Generator<Problem> {
    yield* this.#abandon();
    if (this.#lines > 0) yield { line, problem: "The export's last line is missing, so it is cut short." };
  }

  *#add(line: number, next: SessionLine): Generator<Entry> {
    const { sessionId } = next.session;
    if (sessionId !== this.#open?.sessionId || next.part !== this.#open.parts.length) yield* this.#abandon();
    if (next.part === 0) this.#open = { line, sessionId, parts: [] };
    const open = this.#open;
    if (!open) {
      yield { line, problem: "The line continues a session whose line before it is missing or bad." };
      return;
    }
    open.parts.push(next);
    if (next.continued) return;
    this.#open = undefined;
    yield orProblem(open.line, () => ({
      line: open.line,
      conversation: this.#files.givenTo(joined(next.session, open.parts)),
    }));
  }

  *#abandon(): Generator<Problem> {
    if (this.#open)
      yield { line: this.#open.line, problem: "A later line of this session is missing or bad." };
    this.#open = undefined;
  }
}

import type { MemoryClient, SessionExport } from "../../client/index.js";
import { endLine, sessionLine, type SessionLine } from "../../model/export-file.js";
import { connect } from "../connect.js";
import { explain } from "../explain.js";
import { chatRecords } from "../files/chat-export.js";
import type { ApiFlags } from "../flags.js";
import { counted, jsonLine, print, shownId, showProgress, warn } from "../terminal.js";
import { writeWhole } from "../whole-file.js";
import { SessionFiles } from "./export-files.js";
import { itemsStartedIn, type Period } from "./export-period.js";

export interface ExportFlags extends ApiFlags, Period {
  readonly customer?: string[];
  readonly session?: string[];
  readonly file?: string;
  readonly format: "full" | "chat";
}

interface Tally {
  sessions: number;
  turns: number;
}

/** Each session once, however many ways it was named. */
async function* namedItems(
  memory: MemoryClient,
  { customer, session }: ExportFlags,
): AsyncGenerator<SessionExport> {
  const sessionIds = new Set(session);
  for (const customerId of new Set(customer)) {
    let hasSessions = false;
    for await (const item of memory.exportCustomer({ customerId })) {
      hasSessions = true;
      sessionIds.delete(item.session.sessionId);
      yield item;
    }
    if (!hasSessions) warn(`note: Nothing is stored for customer ${shownId(customerId)}.`);
  }
  for (const sessionId of sessionIds) {
    try {
      yield* memory.exportSession({ sessionId });
    } catch (error) {
      throw new Error(`session ${shownId(sessionId)}: ${explain(error)}`, { cause: error });
    }
  }
}

function itemsOf(memory: MemoryClient, flags: ExportFlags): AsyncGenerator<SessionExport> {
  return flags.since ? itemsStartedIn(memory, flags) : namedItems(memory, flags);
}

/** Reads one item ahead, since a line says whether the next continues it. */
async function* linesOf(memory: MemoryClient, flags: ExportFlags, tally: Tally): AsyncGenerator<string> {
  const items = itemsOf(memory, flags);
  let files: SessionFiles | undefined;
  let line: SessionLine | undefined;
  let lines = 0;
  let next = await items.next();
  while (!next.done) {
    const item = next.value;
    next = await items.next();
    if (!files || !line?.continued) files = new SessionFiles(memory, item.session.sessionId);
    for await (const fileLine of files.linesFor(item)) {
      lines += 1;
      yield jsonLine(fileLine);
    }
    line = sessionLine(files.marked(item), line, next.done ? undefined : next.value);
    lines += 1;
    tally.turns += item.turns.length;
    if (line.part === 0) tally.sessions += 1;
    yield jsonLine(line);
  }
  yield jsonLine(endLine(lines));
}

async function* chatLinesOf(memory: MemoryClient, flags: ExportFlags, tally: Tally): AsyncGenerator<string> {
  for await (const record of chatRecords(itemsOf(memory, flags))) {
    tally.sessions += 1;
    tally.turns += record.messages.length;
    yield jsonLine(record);
  }
}

function inWords({ sessions, turns }: Tally): string {
  return `${counted(sessions, "session")} and ${counted(turns, "turn")}`;
}

async function* withProgress(lines: AsyncIterable<string>, tally: Tally): AsyncGenerator<string> {
  try {
    for await (const line of lines) {
      // The line may go to the same terminal.
      showProgress("");
      yield line;
      showProgress(inWords(tally));
    }
  } finally {
    showProgress("");
  }
}

async function* terminated(lines: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const line of lines) yield `${line}\n`;
}

export async function run(flags: ExportFlags): Promise<void> {
  if (!flags.customer && !flags.session && !flags.since)
    throw new Error("Say what to export: --customer ID, --session ID or --since 2h.");
  const tally = { sessions: 0, turns: 0 };
  const linesIn = flags.format === "chat" ? chatLinesOf : linesOf;
  const lines = withProgress(linesIn(connect(flags), flags, tally), tally);
  if (flags.file === undefined) {
    for await (const line of lines) await print(line);
    return;
  }

  await writeWhole(flags.file, terminated(lines));
  await print(flags.json ? jsonLine(tally) : `Wrote ${inWords(tally)} to ${flags.file}.`);
}

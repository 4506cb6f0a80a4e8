import type { MemoryClient, SessionExport } from "../../client/index.js";
import { endLine, sessionLine, type SessionLine } from "../../model/export-file.js";
import { connect } from "../connect.js";
import { explain } from "../explain.js";
import { chatRecords } from "../files/chat-export.js";
import type { ApiFlags } from "../flags.js";
import { counted, jsonLine, print, shownId, warn } from "../terminal.js";
import { writeWhole } from "../whole-file.js";
import { SessionFiles } from "./export-files.js";

export interface ExportFlags extends ApiFlags {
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
async function* itemsOf(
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

async function* terminated(lines: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const line of lines) yield `${line}\n`;
}

export async function run(flags: ExportFlags): Promise<void> {
  if (!flags.customer && !flags.session)
    throw new Error("Say what to export: --customer ID or --session ID.");
  const tally = { sessions: 0, turns: 0 };
  const lines = (flags.format === "chat" ? chatLinesOf : linesOf)(connect(flags), flags, tally);
  if (flags.file === undefined) {
    for await (const line of lines) await print(line);
    return;
  }

  await writeWhole(flags.file, terminated(lines));
  const words = `Wrote ${counted(tally.sessions, "session")} and ${counted(tally.turns, "turn")} to ${flags.file}.`;
  await print(flags.json ? jsonLine(tally) : words);
}

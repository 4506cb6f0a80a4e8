import PQueue from "p-queue";
import { isMemoryError } from "../../client/index.js";
import { connect, isOutOfReach } from "../connect.js";
import { explain } from "../explain.js";
import { BadRecord, type Conversation } from "../files/conversation.js";
import { readEntries, type ReadOptions } from "../files/read.js";
import type { ApiFlags } from "../flags.js";
import { counted, jsonLine, print, showProgress, warn } from "../terminal.js";
import { ErasureCheck } from "./erasure-check.js";
import { Problems } from "./problems.js";
import { store, storeNotes, type Stored } from "./store.js";

export interface ImportFlags extends ApiFlags, ReadOptions {
  readonly concurrency: number;
  readonly includeErased?: boolean;
}

const UNCHECKED =
  "The import could not look for erasures, which takes the privacy grant. " +
  "It may bring back a customer or a session that was erased.";

class Tally {
  conversations = 0;
  turnsAdded = 0;
  turnsAlreadyStored = 0;
  problems = 0;

  toString(): string {
    return (
      `Imported ${counted(this.conversations, "conversation")}: ${counted(this.turnsAdded, "turn")} added, ` +
      `${this.turnsAlreadyStored} already stored, ${counted(this.problems, "problem")}.`
    );
  }
}

export async function run(file: string, flags: ImportFlags): Promise<void> {
  const memory = connect(flags);
  const queue = new PQueue({ concurrency: flags.concurrency });
  const tally = new Tally();
  const erasures = new ErasureCheck(memory);
  const problems = new Problems(file);
  let hasWarned = false;
  let notesLeftOut = 0;
  let fatal: unknown;

  const report = (line: number, problem: string): void => {
    tally.problems += 1;
    problems.report(line, problem);
  };
  const onTurn = ({ duplicate }: Stored): void => {
    tally[duplicate ? "turnsAlreadyStored" : "turnsAdded"] += 1;
    showProgress(
      `${counted(tally.conversations, "conversation")}, ${counted(tally.turnsAdded + tally.turnsAlreadyStored, "turn")}`,
    );
  };
  const importOne = async (line: number, conversation: Conversation): Promise<void> => {
    try {
      if (!flags.includeErased) await erasures.refuseIfErased(conversation);
      const note = await store(memory, conversation, onTurn);
      // Warns only after a success, since the erasure check is also refused to a caller who cannot
      // import at all.
      if (erasures.isForbidden && !hasWarned) {
        hasWarned = true;
        warn(`note: ${UNCHECKED}`);
      }
      if (note) warn(`${file}: line ${line}: note: ${note}`);
      const leftOut = await storeNotes(memory, conversation);
      notesLeftOut += leftOut;
      tally.conversations += 1;
    } catch (error) {
      const isRefusal = error instanceof BadRecord || (isMemoryError(error) && !isOutOfReach(error));
      if (isRefusal) report(line, explain(error));
      else fatal ??= error;
    }
  };

  try {
    for await (const entry of readEntries(file, flags)) {
      // Reading waits for a free worker, so the file never piles up in memory.
      await queue.onEmpty();
      if (fatal) break;
      if ("problem" in entry) report(entry.line, entry.problem);
      else void queue.add(async () => (fatal ? undefined : importOne(entry.line, entry.conversation)));
    }
  } finally {
    await queue.onIdle();
    showProgress("");
    problems.reportRepeats();
    if (notesLeftOut > 0)
      warn(
        `note: Left out ${counted(notesLeftOut, "private note")}. Importing notes takes the privacy grant.`,
      );
  }

  if (fatal) {
    const advice = `The import stopped after ${counted(tally.conversations, "conversation")}. Run it again to finish.`;
    throw new Error(`${explain(fatal)} ${advice}`, { cause: fatal });
  }
  if (tally.problems > 0) process.exitCode = 1;
  await print(flags.json ? jsonLine(tally) : String(tally));
}

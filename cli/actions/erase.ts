import { createInterface } from "node:readline";
import type { Erasure, MemoryClient } from "../../client/index.js";
import { connect } from "../connect.js";
import { explain } from "../explain.js";
import type { ApiFlags } from "../flags.js";
import { counted, jsonLine, print, printable, shownId, warn } from "../terminal.js";
import { untilComplete } from "./until-complete.js";

export interface EraseFlags extends ApiFlags {
  readonly customer?: string;
  readonly session?: string;
  readonly yes?: boolean;
  readonly wait?: boolean;
}

interface Subject {
  readonly name: string;
  erase(memory: MemoryClient): Promise<Erasure>;
}

function subjectOf({ customer: customerId, session: sessionId }: EraseFlags): Subject {
  if (customerId)
    return {
      name: `every session of customer ${shownId(customerId)}`,
      erase: (memory) => memory.eraseCustomer({ customerId }),
    };
  if (sessionId)
    return { name: `session ${shownId(sessionId)}`, erase: (memory) => memory.eraseSession({ sessionId }) };
  throw new Error("Say what to erase: --customer ID or --session ID.");
}

async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY) throw new Error("There is no terminal to ask at. Pass --yes to erase.");
  process.stderr.write(`${printable(question)} This cannot be undone. [y/N] `);
  const input = createInterface({ input: process.stdin });
  const answer = await input[Symbol.asyncIterator]().next();
  input.close();
  if (answer.done || !/^y(es)?$/i.test(answer.value.trim())) throw new Error("Nothing was erased.");
}

function describe({ erasureId, status, sessionsErased, itemsErased }: Erasure): string {
  const counts = `${counted(sessionsErased, "session")} and ${counted(itemsErased, "item")} erased`;
  return `Erasure ${erasureId} is ${status}: ${counts}.${status === "COMPLETE" ? "" : " It finishes by itself."}`;
}

export async function run(flags: EraseFlags): Promise<void> {
  const subject = subjectOf(flags);
  const memory = connect(flags);
  if (!flags.yes)
    await confirm(`Erase ${subject.name} from ${flags.stack ?? "the stack"} in ${flags.outputs}?`);

  let erasure = await subject.erase(memory);
  if (flags.wait) {
    const { erasureId } = erasure;
    if (process.stderr.isTTY) warn(`${describe(erasure)} Waiting…`);
    erasure = await untilComplete(memory, erasure).catch((error: unknown) => {
      throw new Error(`Erasure ${erasureId} goes on, but cannot be followed. ${explain(error)}`, {
        cause: error,
      });
    });
  }
  if (erasure.status !== "ERASING" && erasure.itemsErased === 0) {
    warn("note: Nothing was found. Ids must match exactly, capitals and spaces included.");
  }
  await print(flags.json ? jsonLine(erasure) : describe(erasure));
}

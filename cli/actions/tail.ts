import type { MemoryClient } from "../../client/index.js";
import { connect } from "../connect.js";
import type { ApiFlags } from "../flags.js";
import { jsonLine, print } from "../terminal.js";
import { turnLines } from "../transcript.js";

export interface TailFlags extends ApiFlags {
  readonly last: number;
}

/** The id of the turn before the last `count`. Unlike a watch, this fails if the stack is out of reach. */
async function turnBefore(
  memory: MemoryClient,
  sessionId: string,
  count: number,
): Promise<string | undefined> {
  let passed = 0;
  for await (const { id } of memory.turns({ sessionId, newestFirst: true, consistent: true })) {
    if (passed++ === count) return id;
  }
  return undefined;
}

export async function run(sessionId: string, flags: TailFlags): Promise<void> {
  const memory = connect(flags);
  const after = await turnBefore(memory, sessionId, flags.last);
  for await (const turn of memory.watch(sessionId, { after })) {
    await print(flags.json ? jsonLine(turn) : turnLines(turn));
  }
}

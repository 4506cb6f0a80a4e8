import { randomUUID } from "node:crypto";
import { Transport } from "../../client/api/transport.js";
import { isMemoryError, type MemoryClient } from "../../client/index.js";
import type { Probe } from "../check/probe.js";
import { type CheckStep, STEPS } from "../check/steps.js";
import { countTokens, type TokensConsumed } from "../check/tokens.js";
import { connect } from "../connect.js";
import { explain } from "../explain.js";
import type { ApiFlags } from "../flags.js";
import { jsonLine, print, showProgress } from "../terminal.js";

export interface CheckFlags extends ApiFlags {
  readonly timeout?: number;
}

interface Outcome {
  readonly status: "passed" | "failed" | "skipped";
  readonly reason?: string;
}

type Leftover = "none" | "emptySession" | "unknown";

const CLEAN_UP_MS = 15_000;
const NO_CONVERSATION: Outcome = { status: "skipped", reason: "It needs the conversation." };

async function attempt(
  step: CheckStep,
  probe: Omit<Probe, "signal">,
  seconds = step.seconds,
): Promise<Outcome> {
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(), seconds * 1000);
  try {
    const reason = await step.run({ ...probe, signal: ending.signal });
    return reason ? { status: "skipped", reason } : { status: "passed" };
  } catch (error) {
    return {
      status: "failed",
      reason: ending.signal.aborted ? `${step.late} in ${seconds} s.` : explain(error),
    };
  } finally {
    clearTimeout(timer);
    ending.abort();
  }
}

/** Empties the session, and erases it if the caller may. */
async function cleanUp(memory: MemoryClient, sessionId: string): Promise<Leftover> {
  const options = (): { signal: AbortSignal } => ({ signal: AbortSignal.timeout(CLEAN_UP_MS) });
  try {
    await memory.clearSession({ sessionId }, options());
  } catch (error) {
    if (isMemoryError(error, "SessionNotFound")) return "none";
    return "unknown";
  }
  return memory.eraseSession({ sessionId }, options()).then(
    () => "none",
    () => "emptySession",
  );
}

function inWords(tokens: TokensConsumed | null): string {
  if (!tokens) return "The API reported no request tokens. Only AWS does.";
  return `${tokens.requests} requests consumed ${tokens.total} request tokens, and one took ${tokens.most} at most.`;
}

export async function run(flags: CheckFlags): Promise<void> {
  const memory = connect(flags);
  const sessionId = `check-${randomUUID()}`;
  const transport = new Transport({ outputs: flags.outputs, stack: flags.stack });
  const probe = { memory, transport, sessionId, customerId: `check-${randomUUID()}` };

  const stopCounting = countTokens();
  const steps: (Outcome & { name: string })[] = [];
  for (const step of STEPS) {
    showProgress(`Checking: ${step.name}…`);
    const outcome =
      steps[0]?.status === "failed" ? NO_CONVERSATION : await attempt(step, probe, flags.timeout);
    showProgress("");
    steps.push({ name: step.name, ...outcome });
    if (!flags.json)
      await print(`${outcome.status.padEnd(8)} ${step.name}${outcome.reason ? `: ${outcome.reason}` : ""}`);
  }

  const leftover = await cleanUp(memory, sessionId);
  const tokens = stopCounting();
  const ok = steps.every(({ status }) => status !== "failed");
  if (!ok) process.exitCode = 1;
  if (flags.json) return print(jsonLine({ ok, steps, sessionId, leftover, tokens }));
  await print(inWords(tokens));
  if (leftover !== "none") {
    const state = leftover === "unknown" ? "may be left" : "is left, empty,";
    await print(`Session ${sessionId} ${state} until it expires, within 15 minutes.`);
  }
}

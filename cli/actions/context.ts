import type { Format } from "../../client/prompt/index.js";
import type { Context, OpenInput } from "../../client/index.js";
import { connect } from "../connect.js";
import type { ApiFlags } from "../flags.js";
import { promptOf } from "../prompts.js";
import { counted, jsonLine, print, shownId } from "../terminal.js";
import { block, stateLines, turnLines } from "../transcript.js";

export interface ContextFlags extends ApiFlags {
  readonly customer?: string;
  readonly maxTurns?: number;
  readonly maxTokens?: number;
  readonly window?: OpenInput["window"];
  readonly format?: Format;
}

const WINDOW_KINDS = { sliding: "SLIDING", stable: "STABLE" } as const;

async function load(sessionId: string | undefined, flags: ContextFlags): Promise<Context> {
  const { customer: customerId, maxTurns, maxTokens } = flags;
  const window = { window: flags.window && WINDOW_KINDS[flags.window], maxTurns, maxTokens };
  if (sessionId !== undefined) {
    return connect(flags).context({ sessionId, customerId, ...window, consistent: true });
  }
  if (customerId === undefined) throw new Error("Give a session's id, or --customer ID.");
  const context = await connect(flags).resume({ customerId, ...window });
  if (!context) throw new Error(`Customer ${shownId(customerId)} has no live session.`);
  return context;
}

function describe({ session, summary, turns, omittedTurns, estimatedTokens }: Context): string[] {
  const owner = session.customerId === null ? "a guest" : `customer ${shownId(session.customerId)}`;
  return [
    `Session ${shownId(session.sessionId)} of ${owner}: ${session.status}, kept until ${session.expiresAt}.`,
    "",
    ...(session.pageContext === null ? [] : block("Page context", JSON.stringify(session.pageContext))),
    ...stateLines(session),
    ...(summary ? block(`Summary of ${counted(summary.turnCount, "turn")}`, summary.text) : []),
    ...turns.flatMap(turnLines),
    "",
    `${turns.length} of ${counted(session.turnCount, "turn")} shown, ${omittedTurns} omitted, about ${counted(estimatedTokens, "token")}.`,
  ];
}

export async function run(sessionId: string | undefined, flags: ContextFlags): Promise<void> {
  const context = await load(sessionId, flags);
  if (!flags.format) return print(flags.json ? jsonLine(context) : describe(context));
  const prompt = await promptOf(context, flags.format);
  await print(flags.json ? jsonLine(prompt) : JSON.stringify(prompt, null, 2).split("\n"));
}

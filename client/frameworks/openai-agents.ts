// `manga-memory/openai-agents`: an exchange as a run of OpenAI's Agents SDK.

import {
  type Agent,
  type AgentInputItem,
  type NonStreamRunOptions,
  RunContext,
  Runner,
  type RunResult,
  RunState,
  type RunToolApprovalItem,
  type Session,
  type StreamedRunResult,
  type Tool,
  ToolCallError,
  ToolGuardrailFunctionOutputFactory as Verdict,
  type ToolGuardrailFunctionOutput,
} from "@openai/agents";
import { isResult } from "../exchange/answer.js";
import { type Exchange, isMemoryError } from "../index.js";
import { parseObject } from "../json.js";
import { type Fields, type ModelCall, Repeats, STAND_INS, usagesOf } from "../prompt/index.js";
import { isInputItem, modelCallOf, turnsOfAgentItems } from "../prompt/providers/agents/read.js";
import { agentItemsOf } from "../prompt/providers/agents/write.js";
import { storedId, withPaused } from "./shared.js";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- As the SDK names any agent.
type AnyAgent = Agent<any, any>;
type AnyResult = Pick<RunResult<unknown, AnyAgent>, "rawResponses" | "lastAgent">;

/** The history for a run, and where its items go. The runner adds items only when it stops, so use `runAgent` if there are tools. */
export class ExchangeSession implements Session {
  readonly #exchange: Exchange;
  readonly #repeats = new Repeats();
  /**
   * By id, the tool of each call that needs no approval, and stops the runner only so that it is stored.
   * @internal
   */
  readonly unasked = new Map<unknown, string>();
  /** @internal */
  shown = false;
  /** What the runner has added during `during`, from the first item of a model's on. */
  #held?: AgentInputItem[];

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
  }

  getSessionId(): Promise<string> {
    return Promise.resolve(this.#exchange.sessionId);
  }

  getItems(limit = Infinity): Promise<AgentInputItem[]> {
    const items = agentItemsOf(this.#exchange.context) as AgentInputItem[];
    return Promise.resolve(items.slice(Math.max(0, items.length - limit)));
  }

  /** The exchange holds the customer's message already, so other input is sent to the model but not stored. */
  async addItems(items: AgentInputItem[]): Promise<void> {
    const isOfModel = turnsOfAgentItems(items).some(({ role }) => role === "ASSISTANT");
    if (this.#held && (isOfModel || this.#held.length > 0)) this.#held.push(...items);
    else await this.#save(items, []);
  }

  /**
   * The runner adds a model's items as it stops, and without their usage. So they wait for its result, which has that.
   * @internal
   */
  async during<Result extends AnyResult>(run: () => Promise<Result>): Promise<Result> {
    const held: AgentInputItem[] = (this.#held = []);
    let modelCalls: ModelCall[] = [];
    try {
      const result = await run();
      const { rawResponses: all, lastAgent } = result;
      modelCalls = all.map((each) => modelCallOf(each, each === all.at(-1) && lastAgent?.model));
      return result;
    } finally {
      this.#held = undefined;
      await this.#save(held, modelCalls);
    }
  }

  async #save(items: AgentInputItem[], modelCalls: ModelCall[]): Promise<void> {
    const answer: Fields[] = this.#repeats.without(items).filter((item) => !isInputItem(item));
    const all = turnsOfAgentItems(answer);
    const calls = all.flatMap(({ toolCalls }) => toolCalls ?? []).map(({ id }) => id);
    const open = [...calls.map(storedId), ...this.#exchange.openCalls.map(({ id }) => id)];
    // A result comes again if it was saved when its tool ended, or if a saved state is resumed twice.
    const turns = all.filter((turn) => !isResult(turn) || open.includes(storedId(turn.toolCallId)));
    const paused = calls.filter(
      (id) => !this.unasked.has(id) && !all.some(({ toolCallId }) => toolCallId === id),
    );
    const usages = usagesOf(turns, modelCalls);
    if (turns.length > 0)
      await this.#exchange.save(
        turns.map((turn, at) => withPaused({ ...turn, usage: usages[at] }, paused)),
        { shown: this.shown },
      );
    this.#repeats.remember(answer);
  }

  /** Without this, the runner would clear the session to make way for a model's compaction of it. */
  replaceHistoryWithCompaction(items: AgentInputItem[]): Promise<void> {
    return this.addItems(items);
  }

  popItem(): Promise<never> {
    return Promise.reject(new TypeError("An exchange cannot take an item back. Use chat.rewind."));
  }

  clearSession(): Promise<never> {
    return Promise.reject(new TypeError("An exchange cannot clear its session. Use memory.clearSession."));
  }
}

/** Lets a call that a person has approved run once, however often its state is resumed. */
async function admit(exchange: Exchange, callId: string): Promise<ToolGuardrailFunctionOutput> {
  const result = exchange.answer.findLast((turn) => isResult(turn) && turn.toolCallId === callId);
  if (exchange.openCalls.some(({ id }) => id === callId)) await exchange.approve([callId]);
  else if (result) return Verdict.rejectContent(result.content ?? STAND_INS.blankResult);
  return Verdict.allow();
}

/** The runner saves a call before it runs only if the call asks for approval, so now every call does. */
function recordedTool(tool: Tool, exchange: Exchange, session: ExchangeSession): Tool {
  if (tool.type !== "function") return tool;
  const recorded: typeof tool = {
    ...tool,
    async needsApproval(context, input, callId) {
      if (await tool.needsApproval(context, input, callId)) session.unasked.delete(callId);
      else session.unasked.set(callId, tool.name);
      return true;
    },
    inputGuardrails: [
      ...(tool.inputGuardrails ?? []),
      {
        type: "tool_input",
        name: "manga-memory",
        async run({ context, toolCall: { callId, arguments: input } }) {
          if (session.unasked.get(callId) !== tool.name) return admit(exchange, storedId(callId));
          // If the model uses an id again, the runner remembers our approval, which must not stand in for a person's.
          const isStored = exchange.openCalls.some(({ id }) => id === storedId(callId));
          const mustAsk = !isStored && (await tool.needsApproval(context, parseObject(input) ?? {}, callId));
          return mustAsk ? Verdict.throwException("The model reused a call's id.") : Verdict.allow();
        },
      },
    ],
    // The one hook that has a result, as the model will get it, while other tools still run.
    async customDataExtractor(ended) {
      // An agent that serves as a tool, which has `on`, also ends like this when it only waits for an approval.
      if (!("on" in tool)) await session.addItems([ended.rawItem]);
      return tool.customDataExtractor?.(ended);
    },
  };
  return recorded;
}

/** The agent, and each that it hands off to, with other tools. The originals serve other customers meanwhile. */
function withTools(agent: AnyAgent, change: (tool: Tool) => Tool, made: Map<AnyAgent, AnyAgent>): AnyAgent {
  const known = made.get(agent);
  if (known) return known;
  const derived = Object.create(agent) as AnyAgent;
  made.set(agent, derived);
  derived.getAllTools = async (...args) => (await agent.getAllTools(...args)).map(change);
  derived.handoffs = agent.handoffs.map((target) => {
    if (!("onInvokeHandoff" in target)) return withTools(target, change, made);
    return Object.assign(Object.create(target) as typeof target, {
      agent: withTools(target.agent, change, made),
      onInvokeHandoff: async (context: RunContext, input: string) =>
        withTools(await target.onInvokeHandoff(context, input), change, made),
    });
  });
  return derived;
}

export interface RunAgentOptions<Context> extends Omit<NonStreamRunOptions<Context>, "session" | "stream"> {
  /** Items for the model alone, such as a system message, or the state of a run that waits for approvals. */
  readonly input?: AgentInputItem[] | RunState<Context, AnyAgent>;
  readonly runner?: Runner;
  /** Streams the run. It is called again after each round of tools. */
  readonly onStream?: (stream: StreamedRunResult<Context, AnyAgent>) => Promise<void>;
}

/**
 * Runs an agent on an exchange. Each call is stored before its tool runs, and each result as soon as it ends.
 *
 * @example
 * const { reply } = await chat.answer({ messageId, text }, async (exchange) => {
 *   await runAgent(exchange, agent);
 * });
 */
export async function runAgent<Context = undefined>(
  exchange: Exchange,
  agent: AnyAgent,
  { input = [], runner = new Runner(), onStream, ...options }: RunAgentOptions<Context> = {},
): Promise<RunResult<Context, AnyAgent> | StreamedRunResult<Context, AnyAgent>> {
  const session = new ExchangeSession(exchange);
  session.shown = onStream !== undefined;
  const made = new Map<AnyAgent, AnyAgent>();
  const recorded = withTools(agent, (tool) => recordedTool(tool, exchange, session), made);
  // An id alone is too little: an agent that serves as a tool can ask for a real approval under the same one.
  const isUnasked = ({ agent: caller, rawItem }: RunToolApprovalItem): boolean =>
    rawItem.type === "function_call" &&
    session.unasked.get(rawItem.callId) === rawItem.name &&
    [...made.values()].includes(caller);

  async function runOn(from: typeof input): ReturnType<typeof runAgent<Context>> {
    if (!onStream) return runner.run(recorded, from, { ...options, session });
    const stream = await runner.run(recorded, from, { ...options, session, stream: true });
    await Promise.all([onStream(stream), stream.completed]);
    return stream;
  }

  let from = input;
  if (!Array.isArray(input)) {
    const context = options.context ?? input._context.context;
    const given = context instanceof RunContext ? context : new RunContext(context);
    from = await RunState.fromStringWithContext<Context, AnyAgent>(recorded, input.toString(), given);
  }
  for (;;) {
    const result = await session
      .during(() => runOn(from))
      .catch((error: unknown) => {
        throw error instanceof ToolCallError && isMemoryError(error.error) ? error.error : error;
      });
    const unasked = result.interruptions.filter(isUnasked);
    for (const item of unasked) result.state.approve(item);
    from = result.state;
    if (unasked.length > 0) continue;

    const running = exchange.openCalls.filter(({ state }) => state === "running").map(({ id }) => id);
    const output: unknown = result.interruptions.length > 0 ? undefined : result.finalOutput;
    if (result.interruptions.length > 0 && running.length > 0) await exchange.defer(running);
    // With `toolUseBehavior`, a run can end on a tool's result.
    if (output !== undefined && exchange.answer.at(-1)?.role === "TOOL")
      await exchange.save(typeof output === "string" ? output : JSON.stringify(output));
    return result;
  }
}

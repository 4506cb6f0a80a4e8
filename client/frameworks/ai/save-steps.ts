// Saves the answer of `streamText` as it goes: calls before their tools run, and each result as soon as it ends.

import { EventEmitter, once } from "node:events";
import { setImmediate as afterPendingParts } from "node:timers/promises";
import type { TextStreamPart, ToolSet } from "ai";
import PQueue from "p-queue";
import { type Exchange, isLost, type TurnDraft } from "../../index.js";
import { blockedIf, STAND_INS, type UsageRead, withUsage } from "../../prompt/index.js";
import { stepUsage, turnsOfModelMessage } from "../../prompt/providers/ai-sdk/read.js";
import { storedId, withPaused } from "../shared.js";
import {
  type CallPart,
  isApprovalRequest,
  isOurCall,
  isOurResult,
  isResult,
  replyOf,
  resultOf,
  type ResultPart,
  type StreamPart,
} from "./stream-parts.js";

export interface StepOptions {
  /** Stops the model. */
  readonly signal?: AbortSignal;
  /**
   * Whether the customer sees the text as it streams. If not, it is refused once they write again or a person takes over.
   * @default true
   */
  readonly shown?: boolean;
}

interface ToolEvent {
  readonly toolCall: { readonly toolCallId: string };
}

/** Spread it into `streamText`. */
export interface StepSaver {
  readonly abortSignal: AbortSignal;
  readonly experimental_onStepStart: () => void;
  readonly experimental_onToolCallStart: (event: ToolEvent) => Promise<void>;
  readonly experimental_onToolCallFinish: (event: ToolEvent) => Promise<void>;
  readonly experimental_transform: <Tools extends ToolSet>(options: {
    tools: Tools;
  }) => TransformStream<TextStreamPart<Tools>, TextStreamPart<Tools>>;
}

type Stream = TransformStreamDefaultController<StreamPart>;

class StepWriter {
  readonly signal: AbortSignal;
  readonly #exchange: Exchange;
  readonly #isShown: boolean;
  readonly #failure = new AbortController();
  /** The stream and the tools' hooks take turns. */
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #events = new EventEmitter().setMaxListeners(0);
  #stream?: Stream;
  #tools: ToolSet = {};
  #answer: TurnDraft[] = [];
  #unsaved: StreamPart[] = [];
  /** The parts from a call on. They wait until it is stored, since the browser runs its tools on sight. */
  #held: StreamPart[] = [];
  /** The ids of the current step's calls. */
  #calls: string[] = [];
  /** By call id, the results that the stream has yet to bring. After an abort it brings none. */
  readonly #ended = new Map<string, ResultPart>();
  #hasStepped = false;
  #isOver = false;

  constructor(exchange: Exchange, { signal, shown = true }: StepOptions) {
    this.#exchange = exchange;
    this.#isShown = shown;
    this.signal = AbortSignal.any([this.#failure.signal, ...(signal ? [signal] : [])]);
  }

  transform(tools: ToolSet = {}): TransformStream<StreamPart, StreamPart> {
    this.#tools = tools;
    const end = (): Promise<void> => this.#inTurn(() => this.#end());
    const transformer = {
      start: (stream: Stream) => void (this.#stream = stream),
      transform: (part: StreamPart) => this.#inTurn(() => this.#take(part)),
      flush: end,
      // The connection to the model broke.
      cancel: () => {
        this.#stream = undefined;
        return end();
      },
    };
    return new TransformStream(transformer);
  }

  onStep(): void {
    this.#hasStepped = true;
    if (!this.#stream)
      this.#failure.abort(new TypeError("saveSteps needs streamText, and its own transform."));
  }

  async beforeTool(id: string): Promise<void> {
    // Approved calls run before the first step. An earlier request has stored them.
    await (this.#hasStepped ? this.#storeCall(id) : this.#inTurn(() => this.#claimApproved(storedId(id))));
    // The SDK would swallow an error from here and run the tool, so a call that must not run never gets past.
    if (this.#isOver) await new Promise(() => undefined);
  }

  async afterTool(result: ResultPart): Promise<void> {
    this.#ended.set(result.toolCallId, result);
    if (this.#isOver) await this.#inTurn(() => this.#end());
  }

  async #storeCall(id: string): Promise<void> {
    while (!this.#calls.includes(id)) await once(this.#events, "call");
    await afterPendingParts();
    await this.#inTurn(async () => {
      if (!this.#isOver) await this.#saveUnsaved();
    });
  }

  /** Throws if another request has started the call, or if the customer has written since. */
  async #claimApproved(callId: string): Promise<void> {
    const { openCalls, state } = this.#exchange;
    const startedBy = openCalls.find(({ id }) => id === callId)?.startedBy;
    const isClaimed = startedBy?.approval && startedBy.answerId === state.answerId;
    if (startedBy && !isClaimed) await this.#exchange.approve([callId]);
  }

  async #take(part: StreamPart): Promise<void> {
    if (this.#isOver) return;
    const areCallsHeld = this.#held.length > 0;
    this.#unsaved.push(part);
    this.#held.push(part);
    if (isOurCall(part)) this.#calls.push(part.toolCallId);
    if (isOurResult(part)) this.#ended.delete(part.toolCallId);
    if (part.type === "error") await this.#exchange.fail(part.error);

    if (part.type === "finish-step") {
      await this.#saveUnsaved(part.finishReason, stepUsage(part), part.rawFinishReason);
      this.#calls = [];
    } else if (isOurCall(part) || areCallsHeld) this.#events.emit("call");
    else if (isOurResult(part)) await this.#saveUnsaved();
    else this.#passOn();
  }

  async #end(): Promise<void> {
    this.#isOver = true;
    this.#unsaved.push(...this.#ended.values());
    this.#ended.clear();
    await this.#saveUnsaved("error");
    this.#stream = undefined;
  }

  /** With no `finishReason`, the step goes on and its calls are about to run. */
  async #saveUnsaved(finishReason?: string, usage?: UsageRead, providersReason?: string): Promise<void> {
    const parts = this.#unsaved.splice(0);
    const results = await Promise.all(parts.filter(isOurResult).map((part) => this.#resultTurns(part)));
    const reply = await this.#replyTurns(parts, finishReason, providersReason);
    const turns = [...withUsage(reply, usage), ...results.flat()];
    // From a list that grows, `save` knows that the model saw the earlier turns as they came, unmasked.
    if (turns.length > 0) await this.#exchange.save([...this.#answer, ...turns], { shown: this.#isShown });
    this.#answer.push(...turns);
    this.#passOn();
    // The SDK tells a step's usage only after its tools have run, and by then its calls are stored.
    if (usage && reply.length === 0 && this.#calls.length > 0) await this.#exchange.noteUsage(usage);
  }

  async #replyTurns(
    parts: StreamPart[],
    finishReason?: string,
    providersReason?: string,
  ): Promise<TurnDraft[]> {
    const calls = parts.filter((part) => part.type === "tool-call");
    const asked = parts.filter(isApprovalRequest).map(({ toolCall }) => toolCall.toolCallId);
    const answered = parts.filter(isResult).map(({ toolCallId }) => toolCallId);
    const open = calls.filter(({ toolCallId }) => !answered.includes(toolCallId));
    const paused = open.filter(
      (call) => asked.includes(call.toolCallId) || (isOurCall(call) && !this.#tools[call.toolName]?.execute),
    );
    // A step that ends early leaves calls that nobody will run, and a model refuses a call with no result.
    const hasFailed = finishReason === "error";
    const unrun = open.filter(
      (call) => finishReason && !paused.includes(call) && (hasFailed || isOurCall(call)),
    );
    const content = await replyOf(
      parts.filter((part) => !unrun.includes(part as CallPart)),
      this.#tools,
    );
    const turns = blockedIf(
      [finishReason, providersReason],
      turnsOfModelMessage({ role: "assistant", content }),
    );

    const pausedIds = paused.map(({ toolCallId }) => toolCallId);
    if (turns.some(({ toolCalls }) => toolCalls?.length))
      return turns.map((turn) => withPaused(turn, pausedIds));
    if (turns.at(-1)?.blocked || (finishReason && !hasFailed && this.#calls.length === 0)) return turns;
    const wasSeen = this.#isShown && content.some(({ type, text }) => type !== "source" && text !== "");
    return wasSeen ? turns.map((turn) => ({ ...turn, partial: true })) : [];
  }

  async #resultTurns(part: ResultPart): Promise<TurnDraft[]> {
    // A tool that was stopped may have done its work all the same.
    if (part.type === "tool-error" && this.signal.aborted)
      return [{ role: "TOOL", toolCallId: part.toolCallId, content: STAND_INS.missingResult }];
    return turnsOfModelMessage({ role: "tool", content: [await resultOf(part, this.#tools)] });
  }

  #passOn(): void {
    for (const part of this.#held.splice(0)) this.#stream?.enqueue(part);
  }

  /** Work that fails stops the model and ends the stream. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    return this.#queue.add(() =>
      work().catch(async (error: unknown) => {
        this.#isOver = true;
        // A result is stored even during a claim, so a reload will show it.
        if (this.#held.every(isOurResult)) this.#passOn();
        if (isLost(error)) await this.#exchange.fail(error);
        this.#failure.abort(error);
        this.#stream?.enqueue(this.#isShown && isLost(error) ? { type: "abort" } : { type: "error", error });
        this.#stream?.terminate();
        this.#stream = undefined;
      }),
    );
  }
}

/** Version 7 of the SDK gives the result as the stream will, and version 6 its pieces. */
function resultIn(event: ToolEvent): ResultPart {
  const { toolCall, toolOutput, success, output, error } = event as ToolEvent & Record<string, unknown>;
  return (toolOutput ?? {
    ...toolCall,
    type: success ? "tool-result" : "tool-error",
    output,
    error,
  }) as ResultPart;
}

/**
 * If the customer has written again or a person has taken over, the next step's tools do not run, and the
 * stream ends as if it had been stopped. Any other save that fails ends it with that error.
 *
 * @example
 * streamText({ model, tools, ...toModelPrompt(exchange.context, { model }), ...saveSteps(exchange, request.signal) });
 */
export function saveSteps(exchange: Exchange, options: AbortSignal | StepOptions = {}): StepSaver {
  const writer = new StepWriter(exchange, "aborted" in options ? { signal: options } : options);
  return {
    abortSignal: writer.signal,
    experimental_onStepStart: () => writer.onStep(),
    experimental_onToolCallStart: ({ toolCall }) => writer.beforeTool(toolCall.toolCallId),
    experimental_onToolCallFinish: (event) => writer.afterTool(resultIn(event)),
    experimental_transform: ({ tools }) => writer.transform(tools),
  };
}

// Saves the answer of `streamText` as it goes: each step when it ends, and what there is of one that is cut off.

import type { StepResult, TextStreamPart, ToolSet } from "ai";
import { isToolWork } from "../../chat/replies.js";
import { turnsOfModelMessage } from "../../prompt/ai-sdk-reply.js";
import { blockedIf, textDraft } from "../../prompt/drafts.js";
import type { Exchange, TurnDraft } from "../../index.js";
import { cutOffMessages, type StreamPart } from "./step-messages.js";
import { StepReader } from "./step-reader.js";

/** Spread it into `streamText`. */
export interface StepSaver {
  readonly abortSignal: AbortSignal;
  /** Only version 7 of the SDK calls it. */
  readonly onStepStart: (step: { readonly messages: readonly object[] }) => void;
  readonly onStepFinish: <Tools extends ToolSet>(step: StepResult<Tools>) => Promise<void>;
  readonly experimental_transform: <Tools extends ToolSet>() => TransformStream<
    TextStreamPart<Tools>,
    TextStreamPart<Tools>
  >;
}

function endsInReply(turns: TurnDraft[]): boolean {
  const last = turns.at(-1);
  return last !== undefined && !isToolWork(last);
}

/**
 * A save that fails, as when a person has taken over, ends the stream with that error. `signal` stops the model.
 *
 * @example
 * streamText({ model, tools, ...toModelPrompt(exchange.context), ...saveSteps(exchange, request.signal) });
 */
export function saveSteps(exchange: Exchange, signal?: AbortSignal): StepSaver {
  // The SDK swallows what `onStepFinish` throws, and would go on to the next step.
  const failure = new AbortController();
  const reader = new StepReader();
  let unsaved: StreamPart[] = [];
  let answer: TurnDraft[] = [];
  let hasFailed = false;
  let lastSave = Promise.resolve();

  function save(turns: TurnDraft[], isCutOff: boolean): Promise<void> {
    // Calls are not marked as shown, so that a takeover stops the loop once they are on record.
    const options = { shown: isCutOff || endsInReply(turns), partial: isCutOff && endsInReply(turns) };
    // From a list that grows, `save` knows that the model saw the earlier turns as they came, unmasked.
    answer = [...answer, ...turns];
    return (lastSave = exchange.save(answer, options).then(
      () => undefined,
      (error: unknown) => failure.abort(error),
    ));
  }

  async function saveTheRest(): Promise<void> {
    const turns = cutOffMessages(unsaved).flatMap(turnsOfModelMessage);
    unsaved = [];
    await (turns.length > 0 && !failure.signal.aborted ? save(turns, true) : lastSave);
  }

  const transformer = {
    async transform(part: StreamPart, stream: TransformStreamDefaultController<StreamPart>): Promise<void> {
      unsaved.push(part);
      reader.notePart(part);
      hasFailed ||= part.type === "error";
      if (part.type === "finish-step") unsaved = [];
      if (part.type === "abort" || part.type === "finish") await saveTheRest();
      if (!failure.signal.aborted) stream.enqueue(part);
    },
    async flush(stream: TransformStreamDefaultController<StreamPart>): Promise<void> {
      await saveTheRest();
      if (failure.signal.aborted) stream.enqueue({ type: "error", error: failure.signal.reason });
    },
    // The connection to the model broke.
    cancel: saveTheRest,
  };

  return {
    abortSignal: signal ? AbortSignal.any([signal, failure.signal]) : failure.signal,
    experimental_transform: () => new TransformStream(transformer),
    onStepStart: ({ messages }) => reader.notePrompt(messages),
    async onStepFinish({ response, content, finishReason }) {
      const turns = reader.newMessages(response.messages, content).flatMap(turnsOfModelMessage);
      const isCutOff = hasFailed || finishReason === "error";
      hasFailed = false;
      // The SDK gives no message for an empty reply, which still answers the customer.
      if (!isCutOff && !turns.some(({ role }) => role === "ASSISTANT")) turns.push(textDraft(""));
      if (turns.length > 0) await save(blockedIf([finishReason], turns), isCutOff);
    },
  };
}

// Gives what each finished step of `streamText` adds to an answer. Version 6 of the SDK lists with a step the
// messages of all before it. Version 7 lists only its own, and the results of approved calls with none.

import { isDeepStrictEqual } from "node:util";
import { partsOf } from "../../prompt/drafts.js";
import type { Fields } from "../../prompt/native-json.js";
import { resultsIn, type StreamPart, withOutputs, withSources } from "./step-messages.js";

export class StepReader {
  /** The parts before the first step, among which are the results of approved calls. */
  readonly #early: StreamPart[] = [];
  #hasStarted = false;
  /** The last message of the first prompt, which has those results as the model saw them. */
  #promptEnd?: Fields;
  #listed?: readonly Fields[];

  notePart(part: StreamPart): void {
    this.#hasStarted ||= part.type === "start-step";
    if (!this.#hasStarted) this.#early.push(part);
  }

  notePrompt(messages: readonly object[]): void {
    this.#promptEnd ??= partsOf(messages).at(-1);
  }

  newMessages(listed: readonly Fields[], content: readonly object[]): Fields[] {
    const parts = partsOf(content);
    const before = this.#listed;
    this.#listed = [...listed];
    const messages = before ? after(before, listed, parts) : this.#withApproved(listed);
    const results = before ? parts : [...partsOf(this.#early), ...parts];
    return messages.map((message) => withOutputs(withSources(message, parts), results));
  }

  #withApproved(listed: readonly Fields[]): readonly Fields[] {
    const seen = partsOf(this.#promptEnd?.content);
    const content = this.#early
      .flatMap(resultsIn)
      .map((result) => seen.find(({ toolCallId }) => toolCallId === result.toolCallId) ?? result);
    return content.length === 0 || listed[0]?.role === "tool"
      ? listed
      : [{ role: "tool", content }, ...listed];
  }
}

function after(before: readonly Fields[], listed: readonly Fields[], parts: Fields[]): readonly Fields[] {
  const added = listed.slice(before.length);
  // A model that reuses ids can make the very same step twice.
  const isRepeatedStep = added.length === 0 && parts.some(({ type }) => type === "tool-call");
  return isDeepStrictEqual(listed.slice(0, before.length), before) && !isRepeatedStep ? added : listed;
}

// What a LangChain model has seen: the history as it was read, and the messages added to it since.

import { asNative, hasReasoning } from "./native.js";
import { openingAfter, unmatchedOpening } from "./opening.js";
import type { PromptSource, PromptTurn } from "./types.js";
import { withoutOurTags } from "./wording.js";

/** Whether a prompt will show `stored` as the model saw `given`. */
export function isKeptWhole(given: PromptTurn, stored: PromptTurn): boolean {
  const text = given.content ?? "";
  const isSameText =
    (stored.content ?? "") === text && (given.role !== "USER" || withoutOurTags(text) === text);
  const argumentsOf = ({ toolCalls }: PromptTurn): string =>
    (toolCalls ?? []).map((call) => call.arguments).join();
  const [before, after] = [given, stored].map(({ native }) => asNative(native));
  const hasItsParts = !before?.message || Boolean(after?.message && !after.stripped);
  return isSameText && argumentsOf(given) === argumentsOf(stored) && hasItsParts;
}

export class Seen {
  readonly #history: PromptSource;
  readonly #added: PromptTurn[] = [];
  #isAltered = false;

  constructor(history: PromptSource) {
    this.#history = history;
  }

  /** `stored` is what became of `given`. */
  add(given: PromptTurn, stored: PromptTurn | undefined): void {
    if (!stored || this.#find(stored.responseId)) return;
    this.#added.push(stored);
    this.#isAltered ||= !isKeptWhole(given, stored);
  }

  /** A turn that has reasoning gets the mark of all that was seen so far, or on a retry the mark that it had. */
  marked<Turn extends PromptTurn>(turn: Turn): Turn {
    if (!hasReasoning(turn.native)) return turn;
    const opening = this.#isAltered
      ? unmatchedOpening(this.#history)
      : openingAfter(this.#history, this.#added);
    return { ...turn, opening: this.#find(turn.responseId)?.opening ?? opening };
  }

  #find(id: string | undefined): PromptTurn | undefined {
    return [...this.#history.turns, ...this.#added].find(({ responseId }) => responseId === id);
  }
}

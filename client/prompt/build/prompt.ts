// Turns a window of a conversation, cut anywhere, into steps that each format only has to spell.

import { ACCEPTS, type Accepts } from "../accepts.js";
import { restored } from "../files/inline.js";
import { readyFiles, type TurnFiles } from "../files/ready.js";
import { lastingPartOf, partsIn } from "../native/labels.js";
import { asNative, isCutOff, isPaused } from "../native/native.js";
import { withoutBlankText } from "../parts.js";
import type { Entry, Fields, Format, PromptOptions, PromptSource, PromptTurn } from "../types.js";
import { isBlank, STAND_INS, tagged, wellFormed, withoutOurTags } from "../wording.js";
import { CallNames } from "./calls.js";
import { type Instruction, instructionsOf } from "./instructions.js";
import { awaitsResults, type Shown, shownOf } from "./shown.js";
import { countAsText } from "./signatures.js";
import {
  assistantSays,
  type Call,
  inOrder,
  type Own,
  type Result,
  type Step,
  toolRecord,
  userSays,
} from "./steps.js";

export interface Prompt {
  readonly instructions: Instruction[];
  readonly steps: Step[];
  /** The messages, in the prompt's format, that approve or deny a call. */
  readonly approvals: Fields[];
}

interface Options extends PromptOptions {
  readonly format: Format;
  /** The model's row, if more is known than the format. */
  readonly accepts?: Accepts;
  /** The caller will add the results of the calls that end the conversation. */
  readonly leaveCallsOpen?: boolean;
  readonly callsAsText?: boolean;
}

const UNKNOWN_OUTCOME: Result = { text: STAND_INS.missingResult, files: [], isError: false };

function textOf({ content, redacted }: PromptTurn): string | undefined {
  if (redacted) return STAND_INS.redacted;
  return content && !isBlank(content) ? wellFormed(content) : undefined;
}

/** The entries of the open answer that go back whole, with their reasoning and the provider's own work. */
function wholeIn({ entries }: Shown, signed: readonly Entry[]): Set<Entry> {
  const whole = new Set<Entry>();
  for (const entry of signed.toReversed().filter(({ turn }) => !isCutOff(turn))) {
    // A search that a paused turn began is refused unless the turn that ends it comes next.
    const next = entries[entries.indexOf(entry) + 1];
    if (!isPaused(entry.turn) || !next || whole.has(next)) whole.add(entry);
  }
  return whole;
}

class StepMaker {
  readonly #shown: Shown;
  readonly #options: Options;
  readonly #files: ReadonlyMap<PromptTurn, TurnFiles>;
  readonly #asText: ReadonlySet<Entry>;
  readonly #whole: ReadonlySet<Entry>;
  /** The entry whose calls are left open. */
  readonly #waiting?: Entry;
  readonly #names: CallNames;

  constructor(shown: Shown, accepts: Accepts, options: Options) {
    const { format, callsAsText, leaveCallsOpen, placeFile } = options;
    const answer = shown.open?.answer ?? [];
    // If the calls must go as text, so must the whole answer: its reasoning was signed with them as calls.
    const count =
      callsAsText && answer.some(({ results }) => results.length > 0) ? answer.length : countAsText(shown);
    const last = shown.entries.at(-1);
    const native = asNative(last?.turn.native);
    const asksApproval = native?.format === format && partsIn(native).some(({ kind }) => kind === "approval");
    this.#shown = shown;
    this.#options = options;
    this.#files = readyFiles(shown, format, accepts, placeFile);
    this.#asText = new Set(callsAsText ? shown.entries : answer.slice(0, count));
    this.#whole = wholeIn(shown, answer.slice(count));
    this.#waiting = (leaveCallsOpen || asksApproval) && awaitsResults(last) ? last : undefined;
    this.#names = new CallNames(this.#waiting?.turn.toolCalls?.map(({ id }) => id) ?? []);
  }

  stepsOf(entry: Entry): Step[] {
    const { turn } = entry;
    const calls = this.#callsOf(entry);
    const text = this.#textOf(turn);
    // A call that is left open stays a call, or the result that the caller adds would have none.
    const records =
      this.#asText.has(entry) && entry !== this.#waiting && calls.length > 0
        ? calls.map((call) => toolRecord(call.name, call.arguments, call.result))
        : undefined;
    if (turn.role !== "ASSISTANT")
      return [...this.#spokenIn(entry), ...(records ?? assistantSays(undefined, calls))];
    if (records) return [...assistantSays(text), ...records];

    const own = this.#replyOf(entry);
    if (text === undefined && calls.length === 0 && !own?.parts.length) return [];
    const isWhole = this.#whole.has(entry) && own !== undefined;
    const { entries } = this.#shown;
    const goesOn =
      isPaused(turn) && (isWhole || entries[entries.indexOf(entry) + 1]?.turn.role === "ASSISTANT");
    return [
      {
        role: "assistant",
        text,
        calls,
        own,
        isWhole,
        stop: goesOn ? "paused" : turn.partial ? "cut off" : undefined,
      },
    ];
  }

  /** With the turn's text files, and a line for each file that is not shown. */
  #textOf(turn: PromptTurn, said = textOf(turn)): string | undefined {
    const files = this.#files.get(turn);
    if (!files) return said;
    return [said, ...files.texts].filter(Boolean).join("\n") || STAND_INS.onlyFiles;
  }

  #spokenIn(entry: Entry): Step[] {
    const { turn } = entry;
    const files = this.#files.get(turn)?.shown ?? [];
    if (turn.role === "TOOL") return [toolRecord(turn.author, undefined, this.#resultOf(turn, false))];
    if (turn.role === "USER") {
      const said = textOf(turn);
      const safe = said && withoutOurTags(said);
      // A customer's own message stays in its exchange, since a link in it may expire.
      const own = entry === this.#shown.open?.message && safe === said ? this.#ownOf(turn) : undefined;
      return [{ role: "user", text: this.#textOf(turn, safe) ?? STAND_INS.blankMessage, files, own }];
    }
    const text = this.#textOf(turn);
    if (text === undefined) return [];
    if (turn.role === "AGENT") return assistantSays(tagged("human_agent", text, turn.author));
    return [userSays(tagged("system_note", text), files)];
  }

  #callsOf(entry: Entry): Call[] {
    const { turn, results } = entry;
    const native = asNative(turn.native);
    const isOwn = native?.format === this.#options.format;
    const isOpen = this.#whole.has(entry);
    return (turn.toolCalls ?? []).map((call, at) => {
      const result = results[at];
      const isLeftOpen = entry === this.#waiting && !result;
      const given = (isOwn && native.calls?.[at]) || call;
      const request = this.#names.request(call, given, isLeftOpen || (isOwn && isOpen));
      return isLeftOpen
        ? request
        : { ...request, result: result ? this.#resultOf(result, isOpen) : UNKNOWN_OUTCOME };
    });
  }

  #resultOf(turn: PromptTurn, isOpen: boolean): Result {
    const own = this.#ownOf(turn);
    // A link, or a file that the provider keeps, may expire after its exchange.
    const fileCount = own?.parts.filter(({ kind }) => kind === "file").length ?? 0;
    return {
      text: this.#textOf(turn) ?? STAND_INS.blankResult,
      files: this.#files.get(turn)?.shown ?? [],
      isError: turn.isError ?? false,
      own: isOpen || fileCount <= (turn.attachments?.length ?? 0) ? own : undefined,
    };
  }

  #replyOf(entry: Entry): Own | undefined {
    const native = asNative(entry.turn.native);
    if (!native || this.#whole.has(entry)) return this.#ownOf(entry.turn);
    const message = lastingPartOf(native, entry === this.#waiting ? ["approval"] : []);
    return this.#ownOf(entry.turn, { ...native, message });
  }

  /** The turn's message as it came. Undefined if it is of another format, or if any of its files cannot go back in it. */
  #ownOf(turn: PromptTurn, native = asNative(turn.native)): Own | undefined {
    const { format, placeFile } = this.#options;
    if (native?.format !== format || !native.message || turn.redacted) return undefined;
    const message =
      this.#files.get(turn)?.fitsOwnMessage !== false && restored(native.message, turn, placeFile);
    return message ? { message, parts: withoutBlankText(partsIn({ format, message })) } : undefined;
  }
}

/** The summary repeats what customers wrote, so it gets no more authority than they have. */
function preface({ summary, showsTheStart }: Shown, first: Step | undefined): Step[] {
  if (!isBlank(summary)) return [userSays(tagged("conversation_summary", summary))];
  return first?.role === "assistant" && !showsTheStart ? [userSays(STAND_INS.earlierTurns)] : [];
}

export function promptOf(source: PromptSource, options: Options): Prompt {
  const { format, system, accepts = ACCEPTS[format] } = options;
  const shown = shownOf(source);
  const maker = new StepMaker(shown, accepts, options);
  const steps = shown.entries.flatMap((entry) => maker.stepsOf(entry));
  return {
    instructions: [system, shown.instructions.flatMap((turn) => textOf(turn) ?? [])].flatMap(instructionsOf),
    steps: inOrder([...preface(shown, steps[0]), ...steps], accepts),
    approvals: shown.approvals
      .map((turn) => messageOf(turn, format))
      .filter((message) => message !== undefined),
  };
}

/** The turn's message as it came, if that was in `format` and is stored. */
export function messageOf(turn: PromptTurn, format: Format): Fields | undefined {
  const native = asNative(turn.native);
  return native?.format === format && native.message ? restored(native.message, turn) : undefined;
}

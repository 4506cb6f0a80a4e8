// Turns a window of a conversation, cut anywhere, into steps that each format only has to spell.

import { approvalsOf, isApproval, requestsIn } from "./approvals.js";
import { partsOf, withoutBlankText } from "./drafts.js";
import { FILE_LIMITS } from "./file-limits.js";
import type { Fields } from "./native-json.js";
import { type Format, isCutOff } from "./native.js";
import { openExchangeOf } from "./opening.js";
import { ownsOf } from "./own.js";
import { withFiles } from "./prompt-files.js";
import { type Shown, shownOf } from "./shown.js";
import {
  assistantSays,
  type Prompt,
  type PromptStep,
  toolRecord,
  userSays,
  withCallsAsText,
  withResultFilesAfter,
  withStandIns,
} from "./steps.js";
import { instructionsOf } from "./system.js";
import { type Call, type Own, pairCalls, resultOf, resultText } from "./tool-calls.js";
import type { FiledTurn, PromptOptions, PromptSource, PromptTurn } from "./types.js";
import { isBlank, STAND_INS, tagged, wellFormed, withoutOurTags } from "./wording.js";

interface Options extends PromptOptions {
  readonly format: Format;
  /** The caller will add the results of the calls that end the conversation. */
  readonly leaveCallsOpen?: boolean;
  readonly callsAsText?: boolean;
}

function textOf({ content, redacted }: PromptTurn): string | undefined {
  if (redacted) return STAND_INS.redacted;
  return content && !isBlank(content) ? wellFormed(content) : undefined;
}

function withSafeText(message: Fields): Fields {
  const safe = (part: Fields): Fields =>
    typeof part.text === "string" ? { ...part, text: withoutOurTags(part.text) } : part;
  const { content } = message;
  return {
    ...message,
    content: typeof content === "string" ? withoutOurTags(content) : partsOf(content).map(safe),
  };
}

function spokenIn(turn: FiledTurn, { message }: Own): PromptStep[] {
  const { files } = turn;
  const text = textOf(turn);
  switch (turn.role) {
    case "USER": {
      const safe = withoutOurTags(text ?? STAND_INS.blankMessage);
      return [{ role: "user", text: safe, files, message: message && withSafeText(message) }];
    }
    case "ASSISTANT":
      return assistantSays(text);
    case "AGENT":
      return assistantSays(text && tagged("human_agent", text, turn.author));
    case "SYSTEM":
      return text === undefined ? [] : [userSays(tagged("system_note", text), files)];
    case "TOOL":
      return isApproval(turn)
        ? []
        : [toolRecord(turn.author, [`Result: ${resultText(resultOf(turn))}`], files)];
  }
}

function replyIn(turn: PromptTurn, own: Own, calls: Call[], later: PromptTurn[]): PromptStep[] {
  const { message, isOpen, lacksReasoning } = own;
  const text = textOf(turn);
  const hasParts = withoutBlankText(partsOf(message?.content)).length > 0;
  if (text === undefined && calls.length === 0 && !hasParts) return [];
  const approvals = approvalsOf(message, later);
  const canGoOn = Boolean(isOpen && hasParts) || later[0]?.role === "ASSISTANT";
  const isPaused = Boolean(turn.partial) && !isCutOff(turn) && canGoOn;
  const isPartial = Boolean(turn.partial) && !isPaused;
  return [
    { role: "assistant", text, calls, message, approvals, isPartial, isPaused, isOpen, lacksReasoning },
  ];
}

function stepsOf(shown: Shown, from: number, options: Options): PromptStep[] {
  const { format } = options;
  const { asCame, asRecords } = openExchangeOf(shown);
  // Turning a call into text changes what the reasoning after it was bound to.
  const firstText = shown.turns.findIndex(
    ({ toolCalls }, at) => options.callsAsText && asCame.has(at) && toolCalls?.length,
  );
  const given = ownsOf(shown.turns, format, (at) => asCame.has(at) && (firstText < 0 || at < firstText));
  const { turns, owns } = withFiles(shown, given, format);
  const awaitsApproval =
    requestsIn(owns[turns.findLastIndex(({ role }) => role !== "TOOL")]?.message).length > 0;
  const { calls, paired } = pairCalls(turns, owns, options.leaveCallsOpen === true || awaitsApproval);

  return turns.flatMap((turn, at) => {
    if (at < from) return [];
    const [own = {}, made = []] = [owns[at], calls[at]];
    // A call that is left open stays a call, or the result that the caller adds would have none.
    const asText = options.callsAsText === true || (asRecords.has(at) && made.every(({ result }) => result));
    if (turn.role !== "ASSISTANT") {
      const work = asText ? withCallsAsText({ calls: made }) : assistantSays(undefined, made);
      return [...(paired.has(at) ? [] : spokenIn(turn, own)), ...work];
    }
    if (asText && made.length > 0) return withCallsAsText({ text: textOf(turn), calls: made });
    return replyIn(turn, own, made, turns.slice(at + 1));
  });
}

/** A SYSTEM turn that merely comes first in a window is a note from midway, and may quote a customer. */
function countInstructions({ turns, showsTheStart }: Shown): number {
  if (!showsTheStart) return 0;
  const end = turns.findIndex(
    ({ role, toolCalls, attachments }) => role !== "SYSTEM" || toolCalls?.length || attachments?.length,
  );
  return end < 0 ? turns.length : end;
}

/** The summary repeats what customers wrote, so it gets no more authority than they have. */
function preface({ summary, showsTheStart }: Shown, first: PromptStep | undefined): PromptStep[] {
  if (!isBlank(summary)) return [userSays(tagged("conversation_summary", summary))];
  return first?.role === "assistant" && !showsTheStart ? [userSays(STAND_INS.earlierTurns)] : [];
}

export function normalize(source: PromptSource, options: Options): Prompt {
  const shown = shownOf(source);
  const count = countInstructions(shown);
  const stored = shown.turns.slice(0, count).flatMap((turn) => textOf(turn) ?? []);
  const said = stepsOf(shown, count, options);
  const resultsHoldFiles = FILE_LIMITS[options.format].inResults === "always";
  const steps = withStandIns(resultsHoldFiles ? said : said.flatMap(withResultFilesAfter));
  return {
    instructions: [options.system, stored].flatMap(instructionsOf),
    steps: [...preface(shown, steps[0]), ...steps],
  };
}

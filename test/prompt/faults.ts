import {
  type PromptSource,
  type PromptTurn,
  toAnthropic,
  toConverse,
  toOpenAI,
  toResponses,
} from "../../client/prompt/index.js";
import { type Conversation, turnsOf } from "../support/conversations.js";
import { anthropicFaults, converseFaults, openAIFaults, responsesFaults } from "./rules.js";
import { CLAUDE, LLAMA, NOVA, stringsIn, toolConfig } from "./support.js";

export const summary = { text: "The customer asked for SUMMARY-MARK.", throughTurnId: "0", turnCount: 5 };

const textIn = (request: unknown) => stringsIn(request).join("\n");

function inOrder(wanted: string[], text: string) {
  let from = 0;
  return wanted.every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

export function faultsOf(source: PromptSource) {
  const converse = [
    toConverse(source),
    ...[CLAUDE, NOVA, LLAMA].map((modelId) =>
      toConverse(source, { modelId, toolConfig, system: "Be brief." }),
    ),
  ];
  const openAI = toOpenAI(source, { system: "Be brief." });
  const anthropic = toAnthropic(source);
  const responses = toResponses(source);
  const requests = [...converse, openAI, anthropic, responses].map(textIn);
  const texts = (wanted: (turn: PromptTurn) => boolean) =>
    source.turns
      .filter((turn) => wanted(turn) && !turn.redacted && !turn.withheld && turn.content?.trim())
      .map((turn) => turn.content!);
  const keeps = (pieces: string[]) => requests.every((request) => inOrder(pieces, request));
  const instructions = [
    ...[...converse, anthropic].map(({ system }) => system),
    responses.instructions,
    openAI.filter(({ role }) => role === "system"),
  ];

  return [
    ...converse.flatMap(converseFaults),
    ...openAIFaults(openAI),
    ...anthropicFaults(anthropic),
    ...responsesFaults(responses.input),
    ...(keeps(texts(({ role }) => role === "USER")) ? [] : ["drops or reorders what the customer said"]),
    ...(texts(() => true).every((text) => keeps([text])) ? [] : ["drops a turn"]),
    ...(keeps(["SUMMARY-MARK"]) === Boolean(source.summary) ? [] : ["drops the summary"]),
    ...(textIn(instructions).includes("SUMMARY-MARK") ? ["obeys the summary"] : []),
  ];
}

export const WINDOW_SIZES = [1, 2, 5, 10, 100];

/** The first few faults in every window of up to `size` turns, with a summary and without. */
export function faultsOfWindows(conversations: Conversation[], size: number) {
  const faults = conversations.flatMap((conversation) => {
    const all = turnsOf(conversation) as PromptTurn[];
    return all.flatMap((_, last) => {
      const omittedTurns = Math.max(0, last + 1 - size);
      const turns = all.slice(omittedTurns, last + 1);
      const found = [...faultsOf({ turns, omittedTurns }), ...faultsOf({ turns, summary })];
      return found.map((fault) => `${conversation.id} at ${last}: ${fault}`);
    });
  });
  return faults.slice(0, 10);
}

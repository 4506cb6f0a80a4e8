// What in a prompt is new to the model, and so may be why a guardrail or a provider has refused it.

import { isFinal } from "../../model/final-reply.js";
import { isForModels } from "../../model/window.js";
import { bytesOf, filesOf } from "../attachments/held.js";
import { answerIn } from "./answer.js";
import type { ChatContext, ChatTurn } from "./types.js";
import { allTurnsOf } from "./window.js";

/** The replies whose prompts held the turn. A late reply to an earlier message lands after it, but never saw it. */
function repliesThatSaw(turns: readonly ChatTurn[], turn: ChatTurn): ChatTurn[] {
  const messageOf = (each: ChatTurn): number =>
    turns.findIndex(({ responseId }) => responseId === (each.replyTo ?? each.responseId));
  return turns
    .slice(turns.indexOf(turn) + 1)
    .filter((later) => later.role === "ASSISTANT" && messageOf(later) >= messageOf(turn));
}

/** When a person last finished with the conversation. What came before was theirs to answer, in words or not. */
function personLeftAtIn({ session }: ChatContext): string {
  const endings = [...(session?.handoffEndings ?? []), session?.handoff];
  const byPerson = endings.filter((end) => end?.outcome === "RESOLVED" || end?.outcome === "RETURN_TO_BOT");
  return byPerson.at(-1)?.closedAt ?? "";
}

/** The response ids of the messages that neither the bot nor a person has dealt with, and of the work on them. */
export function unansweredIn(context: ChatContext): string[] {
  const turns = allTurnsOf(context).filter(isForModels);
  const personLeftAt = personLeftAtIn(context);
  return turns
    .slice(turns.findLastIndex(({ role }) => role === "AGENT") + 1)
    .filter((turn) => turn.role === "USER" && turn.createdAt > personLeftAt)
    .filter((message) => !repliesThatSaw(turns, message).some(isFinal))
    .flatMap((message) => [message, ...answerIn(turns, message.responseId)])
    .map(({ responseId }) => responseId);
}

/** Each stored turn whose files are in the prompt and have had no reply yet, with the ids to mark as refused. */
export function untriedFiles(context: ChatContext): { turn: ChatTurn; refusedFiles: string[] }[] {
  const turns = allTurnsOf(context).filter(isForModels);
  return turns
    .filter((turn) => turn.id && filesOf(turn).some(bytesOf) && repliesThatSaw(turns, turn).length === 0)
    .map((turn) => {
      const refused = filesOf(turn).filter((file) => bytesOf(file) ?? turn.refusedFiles?.includes(file.id));
      return { turn, refusedFiles: refused.map(({ id }) => id) };
    });
}

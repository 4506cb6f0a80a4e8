// Puts back what a window leaves out of the exchange that is being answered. That takes a further request only
// for a message that comes again, or an answer that is resumed.

import type { Context, Turn, TurnPage } from "../../model/api.js";
import { END } from "../../model/keys.js";
import { MAX_PAGE_SIZE } from "../../model/limits.js";
import { lowestLike } from "../../model/turn-id.js";
import { countShown } from "../../model/window.js";
import type { TurnResult } from "../api/wire.js";
import { openingOf, readOpening } from "../prompt/opening.js";
import { allTurnsOf, fitted, paired, withExchange, withTurns } from "./contexts.js";
import type { Job } from "./job.js";
import { answerIn, isFinal, missingFrom } from "./replies.js";
import type { ChatContext, ChatTurn, Window } from "./types.js";

export interface WholeExchange {
  readonly context: ChatContext;
  /** The answer so far. */
  readonly answer: readonly ChatTurn[];
  /** The turns after the message, whether or not the context shows them. */
  readonly later: readonly ChatTurn[];
  /** The window was loaded, but an outage kept the rest of the exchange from being read. */
  readonly mayLackAnswer?: boolean;
}

/** The turns from `fromTurnId` on. It stops at the page with the next customer message, if it knows the one being answered. */
async function turnsFrom(
  job: Job,
  sessionId: string,
  fromTurnId: string,
  messageTurnId = END,
): Promise<Turn[] | undefined> {
  const args = { sessionId, after: lowestLike(fromTurnId), consistent: true, limit: MAX_PAGE_SIZE };
  const turns: Turn[] = [];
  let nextToken: string | null = null;
  do {
    const page: TurnPage | undefined = await job.ask("turns", { ...args, nextToken });
    if (!page) return undefined;
    turns.push(...page.items.filter(({ id }) => id >= fromTurnId));
    nextToken = page.nextToken;
  } while (nextToken && !turns.some(({ id, role }) => role === "USER" && id > messageTurnId));
  return turns;
}

function after(turns: readonly ChatTurn[], { responseId }: ChatTurn): ChatTurn[] {
  return turns.slice(turns.findIndex((turn) => turn.responseId === responseId) + 1);
}

export function exchangeFromCache(cached: ChatContext, message: ChatTurn, window: Window): WholeExchange {
  const turns = allTurnsOf(cached);
  const answer = answerIn(turns, message.responseId);
  return {
    context: withExchange(fitted(cached, window), message, answer),
    answer,
    later: after(turns, message),
  };
}

/** `cached` knows of any turns of the answer that are still in the queue. */
export async function exchangeFromApi(
  job: Job,
  window: Context,
  appended: TurnResult,
  cached: ChatContext,
): Promise<WholeExchange> {
  const message = appended.turn;
  const isLatest = !appended.duplicate && window.session.turnCount <= appended.turnCount;
  const shown = allTurnsOf(window);
  const showsAll = isLatest || shown.some(({ id }) => id === message.id);
  const read = showsAll ? shown : await turnsFrom(job, window.session.sessionId, message.id, message.id);
  const stored = read ?? shown;

  const queued = missingFrom(stored, cached.turns).filter(({ id }) => !id);
  const answer = answerIn([...stored, ...queued], message.responseId);
  const context = await asItBegan(job, withExchange(window, message, answer), answer);
  return { context, answer, later: stored.filter(({ id = "" }) => id > message.id), mayLackAnswer: !read };
}

/**
 * A signature on a model's reasoning can be bound to everything before it, and the window and the summary
 * have moved since. So an answer with reasoning is resumed from the context that it began with, if that can
 * still be had. `answer` is the answer so far.
 */
export async function asItBegan(
  job: Job,
  context: ChatContext,
  answer: readonly ChatTurn[],
): Promise<ChatContext> {
  const mark = answer.findLast(({ opening }) => opening)?.opening;
  if (!mark || !context.session || isFinal(answer.at(-1)) || mark === openingOf(context)) return context;
  const { fromTurnId, summaryThroughTurnId: throughTurnId, hasOmitted } = readOpening(mark);
  if (!fromTurnId) return context;

  const { sessionId, turnCount } = context.session;
  const messageTurnId = context.turns.find(({ responseId }) => responseId === context.messageId)?.id;
  const [turns, summary = null] = await Promise.all([
    turnsFrom(job, sessionId, fromTurnId, messageTurnId),
    throughTurnId ? job.ask("summary", { sessionId, throughTurnId }) : null,
  ]);
  if (!turns) return context;
  const omittedTurns = hasOmitted
    ? Math.max(
        1,
        turnCount -
          countShown(
            summary,
            turns.map(({ id }) => id),
          ),
      )
    : 0;
  const rebuilt = withTurns({ ...context, summary, ...paired(turns), omittedTurns }, answer);
  return openingOf(rebuilt) === mark ? rebuilt : context;
}

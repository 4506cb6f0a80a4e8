// The first half of an exchange: save the customer's message, and find the context for its answer.

import { fitted, timeAfter, withTurn } from "./contexts.js";
import { Exchange } from "./exchange.js";
import type { Job, Line, Load } from "./line.js";
import { type Answer, answerIn, replyId } from "./replies.js";
import type { DatedTurn } from "./types.js";

/** The answer to a message that comes again may have left the window, and is then looked up. */
async function answerSoFar(line: Line, job: Job, load: Load, messageId: string): Promise<Answer> {
  const { turns } = load.context;
  let answer = answerIn(turns, messageId);
  const windowShowsIt = load.source === "api" && turns.some(({ responseId }) => responseId === messageId);
  if (!load.appended?.duplicate || windowShowsIt) return answer;
  for (;;) {
    const length = answer.length + 1;
    const last = await line.tryTo(job, (deadline) => line.api.find(replyId(messageId, length), deadline));
    if (!last) return answer;
    answer = { length, last };
  }
}

export async function begin(line: Line, job: Job, message: DatedTurn): Promise<Exchange> {
  const load = await line.load(job, message);
  const answer = await answerSoFar(line, job, load, message.responseId);
  const begunAt = new Date(job.startedAt).toISOString();

  const turn = { ...message, createdAt: timeAfter(load.context, job.startedAt) };
  const expiresAt = load.context.session?.expiresAt;
  const appended = load.appended ?? (await line.enqueue(job, { turn, begunAt, expiresAt }));

  const isComplete = load.source === "api" && load.appended !== undefined;
  const { pageContext, ...queued } = turn;
  const context = isComplete
    ? load.context
    : fitted(withTurn(load.context, appended?.turn ?? queued), line.window);
  await line.services.cache.write(line.session, { context, loadedAt: load.loadedAt });
  return new Exchange(line, { ...load, context, appended, answer, begunAt, messageId: message.responseId });
}

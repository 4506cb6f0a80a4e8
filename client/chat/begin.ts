// The first half of an exchange: save the customer's message, and find the context for its answer.

import { fitted, timeAfter, withTurn } from "./contexts.js";
import { Exchange } from "./exchange.js";
import type { Job, SessionGateway, Load } from "./gateway.js";
import { type Answer, answerIn, replyId } from "./replies.js";
import type { DatedTurn } from "./types.js";

/** The answer to a message that comes again may have left the window, and is then looked up. */
async function answerSoFar(
  gateway: SessionGateway,
  job: Job,
  load: Load,
  messageId: string,
): Promise<Answer> {
  const { turns } = load.context;
  let answer = answerIn(turns, messageId);
  const windowShowsIt = load.source === "api" && turns.some(({ responseId }) => responseId === messageId);
  if (!load.appended?.duplicate || windowShowsIt) return answer;
  for (;;) {
    const length = answer.length + 1;
    const last = await gateway.askUnlessDown(job, (deadline) =>
      gateway.api.find(replyId(messageId, length), deadline),
    );
    if (!last) return answer;
    answer = { length, last };
  }
}

export async function begin(gateway: SessionGateway, job: Job, message: DatedTurn): Promise<Exchange> {
  const load = await gateway.load(job, message);
  const answer = await answerSoFar(gateway, job, load, message.responseId);
  const begunAt = new Date(job.startedAt).toISOString();

  const turn = { ...message, createdAt: timeAfter(load.context, job.startedAt) };
  const expiresAt = load.context.session?.expiresAt;
  const appended = load.appended ?? (await gateway.enqueue(job, { turn, begunAt, expiresAt }));

  const isComplete = load.source === "api" && load.appended !== undefined;
  const { pageContext, ...queued } = turn;
  const context = isComplete
    ? load.context
    : fitted(withTurn(load.context, appended?.turn ?? queued), gateway.window);
  await gateway.services.cache.write(gateway.session, { context, loadedAt: load.loadedAt });
  return new Exchange(gateway, {
    ...load,
    context,
    appended,
    answer,
    begunAt,
    messageId: message.responseId,
  });
}

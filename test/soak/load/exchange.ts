import { replyId } from "../../../client/chat/replies.js";
import { markOf, marksIn, type SentTurn, type SessionRecord } from "../ledger.js";
import type { ExchangePlan } from "./plan.js";
import { enter, type World } from "./world.js";

export const openChat = (world: World, { sessionId, customerId }: SessionRecord) =>
  world.client().open({ sessionId, customerId, pageContext: { page: markOf(sessionId) } });

/** Sends a customer's message, and checks the context that comes back. */
export async function begin(world: World, session: SessionRecord, sent: SentTurn, isWanted?: () => boolean) {
  const chat = await openChat(world, session);
  const turn = await world.insist(
    () => chat.begin({ messageId: sent.responseId, text: sent.content }),
    isWanted,
  );
  if (sent.outcome === "queued") sent.hasTwoTimes = true;
  acknowledge(world, sent, turn.saved, turn.context.turns);
  if (turn.degraded) world.tally["loads from a fallback"]++;

  const surprise = (what: string) => world.ledger.surprises.push(`${session.sessionId}: a context ${what}`);
  const marks = marksIn(JSON.stringify(turn.context));
  if ([...marks].some((mark) => mark !== markOf(session.sessionId))) surprise("held another session's text");
  const previous = session.turns[session.turns.indexOf(sent) - 1];
  const shows = ({ responseId }: SentTurn) => turn.context.turns.some((t) => t.responseId === responseId);
  const mustShow = !turn.degraded && previous?.outcome === "stored" && !previous.hasTwoTimes;
  // An erasure's deletes can overtake a load that has already found the session live.
  if (mustShow && !shows(previous) && !session.isErasing) surprise(`lacked ${previous.responseId}`);
  return turn;
}

function acknowledge(
  world: World,
  sent: SentTurn,
  saved: "stored" | "queued",
  context: readonly { id?: string; responseId: string }[],
) {
  if (sent.outcome !== "stored") sent.outcome = saved;
  if (saved === "queued") world.tally["turns queued"]++;
  const id = context.find(({ responseId }) => responseId === sent.responseId)?.id;
  if (id) sent.ids.push(id);
}

/** One message and its answer, as an orchestrator would handle them. */
export async function exchange(
  world: World,
  session: SessionRecord,
  plan: ExchangePlan,
  isWanted: () => boolean,
) {
  const message = enter(session, { responseId: plan.messageId, role: "USER", content: plan.text });
  const replies: SentTurn[] = [];

  async function deliver(outageFrom?: ExchangePlan["outageFrom"]) {
    if (outageFrom === "begin") world.hot.add(session.sessionId);
    const turn = await begin(world, session, message, isWanted);
    if (turn.previousReply !== undefined) return;
    if (outageFrom === "save") world.hot.add(session.sessionId);
    for (const [step, reply] of plan.replies.entries()) {
      replies[step] ??= enter(session, { ...reply, responseId: replyId(plan.messageId, step + 1) });
      const isCall = plan.replies[step + 1]?.role === "TOOL";
      const toolCalls = isCall ? [{ id: "call", name: "stock", arguments: "{}" }] : undefined;
      const toolCallId = reply.role === "TOOL" ? "call" : undefined;
      const saved = await world.insist(() => turn.save({ ...reply, toolCalls, toolCallId }), isWanted);
      acknowledge(world, replies[step], saved, turn.context.turns);
    }
  }

  await deliver(plan.outageFrom).finally(() => world.hot.delete(session.sessionId));
  if (!plan.comesAgain || !isWanted()) return;
  world.tally["messages delivered again"]++;
  await deliver();
}

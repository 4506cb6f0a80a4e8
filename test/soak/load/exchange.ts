import { replyId } from "../../../client/exchange/answer.js";
import type { Exchange, OpenInput } from "../../../client/index.js";
import { checkExchange } from "../check/exchange.js";
import { markOf, type SentTurn, type SessionRecord, tagOf } from "../ledger.js";
import type { ExchangePlan } from "./plan.js";
import { enter, say, type World } from "./world.js";

/** Leaves no room for anything, so that only the rule of whole exchanges can fill the context. */
export const NARROW = { maxTurns: 1, maxTokens: 1 };

export const openChat = (world: World, { sessionId, customerId }: SessionRecord, input?: OpenInput) =>
  world.client().open({ sessionId, customerId, pageContext: { page: markOf(sessionId) }, ...input });

/** Sends a customer's message, and checks the exchange that comes back. */
export async function begin(
  world: World,
  session: SessionRecord,
  sent: SentTurn,
  { isWanted, ...input }: OpenInput & { isWanted?: () => boolean } = {},
) {
  const chat = await openChat(world, session, input);
  const turn = await world.insist(() => {
    sent.isDuringErasure ||= session.isErasing;
    return chat.begin({ messageId: sent.responseId, text: sent.content });
  }, isWanted);
  // A client stores what is queued before it goes on, unless only the replay may start the session.
  const isStarted = session.turns
    .slice(0, session.turns.indexOf(sent))
    .some((each) => each.outcome === "stored" && !each.removedBy);
  if (sent.outcome === "queued" && !isStarted) sent.hasTwoTimes = true;
  acknowledge(world, sent, turn.saved, turn);
  if (turn.degraded) world.tally["loads from a fallback"]++;
  if (turn.source === "redis") world.tally["loads from Redis"]++;

  const seen = { ...turn, context: turn.context, prompt: turn.toOpenAI(), isNarrow: "maxTurns" in input };
  world.ledger.findings.push(...checkExchange(session, sent, seen));
  return turn;
}

function acknowledge(world: World, sent: SentTurn, saved: "stored" | "queued", { context }: Exchange) {
  if (sent.outcome !== "stored") sent.outcome = saved;
  if (saved === "queued") world.tally["turns queued"]++;
  const id = context.turns.find(({ responseId }) => responseId === sent.responseId)?.id;
  if (id) sent.ids.push(id);
}

function draftOf(sent: SentTurn) {
  const { role, content, isToolWork } = sent;
  if (role === "TOOL") return { role, content, toolCallId: "call" };
  const call = { id: "call", name: "stock", arguments: JSON.stringify({ title: tagOf(sent) }) };
  return { role, content, toolCalls: isToolWork ? [call] : undefined };
}

/** Saves turns of an answer in one call. */
export async function save(
  world: World,
  turn: Exchange,
  replies: SentTurn[],
  { isWanted, shown }: { isWanted?: () => boolean; shown?: boolean } = {},
) {
  const saved = await world.insist(() => turn.save(replies.map(draftOf), { shown }), isWanted);
  for (const sent of replies) acknowledge(world, sent, saved, turn);
  return saved;
}

/** Enters an answer in the ledger: a lone reply, or a call, its result and a reply. */
export function answerTo(
  session: SessionRecord,
  message: SentTurn,
  {
    usesTool = false,
    label = "reply",
    ...marks
  }: { usesTool?: boolean; label?: string } & Partial<SentTurn> = {},
) {
  const roles = usesTool ? ["ASSISTANT", "TOOL", "ASSISTANT"] : ["ASSISTANT"];
  return roles.map((role, step) =>
    say(session, `${message.responseId}.${label}.${step}`, role, {
      responseId: replyId(message.responseId, step + 1),
      isToolWork: step < roles.length - 1,
      ...marks,
    }),
  );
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

  /** Another process takes over, as after a crash. If a removal has emptied the cache, it may not know the steps. */
  async function resumed(turn: Exchange) {
    const another = await begin(world, session, message, { isWanted, ...NARROW });
    world.tally["answers resumed"]++;
    return another.state.placesTaken === turn.state.placesTaken ? another : turn;
  }

  async function deliver(outageFrom?: ExchangePlan["outageFrom"]) {
    if (outageFrom === "begin") world.hot.add(session.sessionId);
    let turn = await begin(world, session, message, { isWanted });
    if (!turn.needsAnswer) return;
    if (outageFrom === "save") world.hot.add(session.sessionId);
    for (const [step, reply] of plan.replies.entries()) {
      const isToolWork = step < plan.replies.length - 1;
      if (plan.isResumed && !isToolWork && isWanted()) turn = await resumed(turn);
      replies[step] ??= enter(session, {
        ...reply,
        isToolWork,
        responseId: replyId(plan.messageId, step + 1),
      });
      await save(world, turn, [replies[step]], { isWanted });
    }
  }

  await deliver(plan.outageFrom).finally(() => world.hot.delete(session.sessionId));
  if (!plan.comesAgain || !isWanted()) return;
  world.tally["messages delivered again"]++;
  await deliver();
}

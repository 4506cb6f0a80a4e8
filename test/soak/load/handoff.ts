import { markOf, type SentTurn, type SessionRecord } from "../ledger.js";
import { begin, openChat } from "./exchange.js";
import { enter, typeOf, type World } from "./world.js";

/** Two agents race for the conversation. The winner talks and lets go; the loser and the bot try to cut in. */
export async function handoff(world: World, session: SessionRecord) {
  const { sessionId } = session;
  const { insist, tally } = world;
  const say = (responseId: string, role: string) =>
    enter(session, { responseId, role, content: `${markOf(sessionId)} ${responseId}` });
  const inputOf = ({ responseId, content }: SentTurn) => ({ sessionId, responseId, content });

  async function send(sent: SentTurn, call: () => Promise<{ turn?: { id: string } | null }>) {
    sent.ids.push((await insist(call)).turn!.id);
    sent.outcome = "stored";
  }

  async function expectRefusal(type: string, sent: SentTurn, call: Parameters<typeof send>[1]) {
    try {
      await send(sent, call);
      world.ledger.surprises.push(`${sessionId}: ${sent.responseId} was taken during another's claim`);
    } catch (error) {
      if (typeOf(error) !== type) throw error;
      sent.outcome = "refused";
      tally["turns refused during a claim"]++;
    }
  }

  const chat = await openChat(world, session);
  const { handoffId } = await insist(() => chat.requestHandoff({ reason: markOf(sessionId) }));
  const won = await Promise.all(
    world.agents.map((agent) =>
      insist(() => agent.claimHandoff({ sessionId })).catch((error: unknown) => {
        if (typeOf(error) !== "HandoffConflict") throw error;
        tally["claims lost to a rival"]++;
      }),
    ),
  );
  session.claims.push(won.filter(Boolean).length);
  const [holder, rival] = won[0] ? world.agents : world.agents.toReversed();

  const greeting = say("greeting", "AGENT");
  await send(greeting, () => holder.reply(inputOf(greeting)));
  const turn = await begin(world, session, say("question", "USER"));
  if (!turn.degraded && !turn.withAgent) world.ledger.surprises.push(`${sessionId}: withAgent was false`);

  const bot = say("bot-cuts-in", "ASSISTANT");
  await expectRefusal("HandedOff", bot, () =>
    world.client().appendTurn({ ...inputOf(bot), role: "ASSISTANT" }),
  );
  const other = say("rival-cuts-in", "AGENT");
  await expectRefusal("HandoffConflict", other, () => rival.reply(inputOf(other)));

  const answer = say("answer", "AGENT");
  await send(answer, () => holder.reply(inputOf(answer)));
  await insist(() => holder.releaseHandoff({ sessionId, handoffId, outcome: "RETURN_TO_BOT" }));
  tally.handoffs++;
}

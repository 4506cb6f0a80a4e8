// Episodes that take text back while an exchange is open, and often while some of it is in the queue.

import { due, type Removal, type SentTurn, type SessionRecord } from "../ledger.js";
import { answerTo, begin, openChat, save } from "./exchange.js";
import { refusal, say, type World } from "./world.js";

/** Begins an exchange, and gives the means to save its answer once `removal` has taken its message. */
async function leaveOpen(world: World, session: SessionRecord, removal: Removal) {
  const message = say(session, "left-open", "USER");
  const turn = await world.inOutage(session, 0.4, () => begin(world, session, message));
  const usesTool = world.random.chance(0.5);
  async function answer() {
    const replies = answerTo(session, message, { usesTool, label: "stale", removedBy: removal });
    // A save that cannot reach the API learns only from the cache that an edit's answer has its place.
    const types = removal === "rewind" ? ["InvalidInput", "ResponseIdConflict"] : ["InvalidInput"];
    await refusal(types, replies, save(world, turn, replies));
  }
  return { message, answer };
}

function markRemoved(turns: SentTurn[], removal: Removal) {
  for (const turn of turns) turn.removedBy = removal;
}

/** An append as a retry from long ago would make it. */
const sendAgain = (world: World, { sessionId }: SessionRecord, { responseId, content }: SentTurn) =>
  world.insist(() => world.client().appendTurn({ sessionId, responseId, role: "USER", content }));

/** Edits the open message or the one before it. The old answer is saved during the rewind, or after the edit. */
export async function rewind(world: World, session: SessionRecord) {
  const earlier = session.turns.findLast(({ role }) => role === "USER")!;
  const open = await leaveOpen(world, session, "rewind");
  // A message with two times can come after its own reply, which a rewind would then spare.
  const target = earlier.hasTwoTimes || world.random.chance(0.5) ? open.message : earlier;
  const isRacing = world.random.chance(0.5);
  const chat = await openChat(world, session);
  await start(world, session);
  await Promise.all([world.insist(() => chat.rewind(target.responseId)), isRacing && open.answer()]);
  markRemoved(session.turns.slice(session.turns.indexOf(target)), "rewind");
  world.tally.rewinds++;

  if (target === earlier && open.message.outcome === "stored")
    await refusal(["InvalidInput"], [], sendAgain(world, session, open.message));
  if (world.random.chance(0.75)) {
    const edited = say(session, "edited", "USER", { responseId: target.responseId });
    await world.inOutage(session, 0.3, async () => {
      const turn = await begin(world, session, edited);
      await save(world, turn, answerTo(session, edited, { label: "afresh" }));
    });
  }
  if (!isRacing) await open.answer();
}

export async function clear(world: World, session: SessionRecord) {
  const { sessionId } = session;
  const open = await leaveOpen(world, session, "clear");
  const isRacing = world.random.chance(0.5);
  await start(world, session);
  await Promise.all([
    world.insist(() => world.client().clearSession({ sessionId })),
    isRacing && open.answer(),
  ]);
  markRemoved(session.turns, "clear");
  world.tally.clears++;
  if (!isRacing) await open.answer();
}

/** Starts the session or signs its guest in, if all that would have done so is still in the queue. */
export async function start(world: World, session: SessionRecord) {
  const chat = await openChat(world, session);
  await world.insist(() => chat.setState({ step: 1 }));
}

/** Redacts a turn that a summary may quote, and that an open exchange has in its context. */
export async function redaction(world: World, session: SessionRecord) {
  const { sessionId } = session;
  const message = say(session, "after-a-secret", "USER");
  const turn = await begin(world, session, message);
  const known = due(session).filter((sent) => sent.ids.length > 0 && sent !== message);
  if (known.length > 0) {
    const secret = world.random.oneOf(known);
    await Promise.all([
      world.insist(() => world.client().summarizeSession({ sessionId })),
      world.insist(() => world.client().redactTurn({ sessionId, turnId: secret.ids[0] })),
    ]);
    markRemoved([secret], "redaction");
    world.tally.redactions++;
    if (secret.role === "USER") await sendAgain(world, session, secret);
  }
  await save(world, turn, answerTo(session, message));
}

// Episodes in which a session changes hands, or ends, between a message and its reply.

import { setTimeout as sleep } from "node:timers/promises";
import type { SessionRecord } from "../ledger.js";
import { answerTo, begin, openChat, save } from "./exchange.js";
import { start } from "./removals.js";
import { refusal, say, typeOf, type World } from "./world.js";

const TTL_SECONDS = 4;
/** A session's end is rounded to a second, and a replay may round up what is left of it. */
const ROUNDING_MS = 1500;

/** The reply to the guest's last message is still taken, and a guest's next message is not. */
export async function signIn(world: World, session: SessionRecord, customerId: string) {
  const { sessionId } = session;
  const asGuest = say(session, "as-guest", "USER");
  const open = await world.inOutage(session, 0.3, () => begin(world, session, asGuest));
  session.customerId = customerId;
  const asCustomer = say(session, "as-customer", "USER");
  await world.inOutage(session, 0.3, () => begin(world, session, asCustomer));
  await start(world, session);
  // Unless it has been shown, the customer's message overtakes it.
  await save(world, open, answerTo(session, asGuest), { shown: true });

  const late = say(session, "guest-again", "USER");
  const { responseId, content } = late;
  const input = { sessionId, responseId, content, role: "USER", asGuest: true } as const;
  const sending = world.insist(() => world.client().appendTurn(input));
  if (!(await refusal(["SessionIdConflict"], [late], sending)))
    world.ledger.surprises.push(`${sessionId}: a guest's message was taken after the sign-in`);
  world.tally["sign-ins"]++;
}

/**
 * A short session expires with an exchange open. The plan then goes on under its id. Gives the late save,
 * which carries the exchange over to the new session, unless it is queued for the old one.
 */
export async function expiry(world: World, session: SessionRecord) {
  const chat = await openChat(world, session, { ttlSeconds: TTL_SECONDS });
  const message = say(session, "before-expiry", "USER");
  // A single attempt. One that never saw the session may rightly land in the next, as one that failed may.
  const turn = await chat.begin({ messageId: message.responseId, text: message.content }).catch((error) => {
    if (!["Unavailable", "SessionExpired"].includes(typeOf(error)!)) throw error;
  });
  await sleep(TTL_SECONDS * 1000 + ROUNDING_MS);
  if (!turn?.context.session) return undefined;
  message.removedBy = "expiry";
  world.tally["sessions expired"]++;

  return async () => {
    // If the late save started the new session, that one would be short too.
    await start(world, session);
    session.turns.splice(session.turns.indexOf(message), 1);
    const carried = say(session, message.responseId, "USER");
    const [reply] = answerTo(session, carried);
    const saved = await save(world, turn, [reply]);
    carried.outcome = reply.outcome = saved === "stored" ? "stored" : "unanswered";
  };
}

// A conversation as it will be once the queue has been replayed: the last load, and what was saved since.

import { withBytesFrom } from "../attachments/held.js";
import { answerIn, byPlace } from "./answer.js";
import type { ChatContext, ChatTurn, Known, OutgoingTurn, SavedTurn } from "./types.js";
import { unansweredIn } from "./unanswered.js";
import { allTurnsOf, inConversationOrder, withBlocked, withTurns } from "./window.js";

/** `stored` is what the API made of the turn, unless it was queued. */
export function asSaved(sent: OutgoingTurn, savedAt: number, stored?: ChatTurn): SavedTurn {
  return { ...sent, ...(stored && withBytesFrom(stored, sent)), savedAt };
}

/** A turn as a context shows it, without what only its delivery needs. */
export function asChatTurn(saved: OutgoingTurn & Partial<SavedTurn>): ChatTurn {
  const { pageContext, begunAt, sessionCreatedAt, follows, stableWindow, blocks, resumes, savedAt, ...rest } =
    saved;
  const { takesFloor, shown, evenIfOvertaken, evenIfHandedOff, ...turn } = rest;
  return turn;
}

/** Dates a turn after the one before it. A redelivered message can be stored later than its queued answer's date. */
export function datedAfter<Turn extends OutgoingTurn>(before: ChatTurn | undefined, turn: Turn): Turn {
  if (!before || before.createdAt < turn.createdAt) return turn;
  return { ...turn, createdAt: new Date(Date.parse(before.createdAt) + 1).toISOString() };
}

/** The turn's exchange began before the session was replaced, cleared or rewound. */
export function isRemoved({ session }: ChatContext, turn: OutgoingTurn): boolean {
  if (!session) return false;
  if (turn.sessionCreatedAt && turn.sessionCreatedAt !== session.createdAt) return true;
  const begunAt = turn.begunAt ?? turn.createdAt;
  return [session.clearedAt, session.lastRewind?.rewoundAt].some((time) => time && begunAt < time);
}

/** Whether the turn was saved too late for the load, or is still queued. One that was removed or left the window is not. */
export function isNewsTo({ context, loadedAt }: Known, turn: SavedTurn): boolean {
  if (isRemoved(context, turn)) return false;
  if (turn.savedAt >= loadedAt) return true;
  const { summary, omittedTurns, turns } = context;
  const isCut = summary !== null || omittedTurns > 0;
  const isBeforeWindow = isCut && turn.createdAt < (turns[0]?.createdAt ?? "");
  return !turn.id && !isBeforeWindow;
}

/** The saved turns to add to the context. A queued answer stops at the first place that another answer holds. */
function standingIn(known: Known): SavedTurn[] {
  const news = known.saved.filter((turn) => isNewsTo(known, turn)).sort(inConversationOrder);
  const held = new Map(allTurnsOf(known.context).map((turn) => [turn.responseId, turn]));
  const lost = new Set<unknown>();
  const standing: SavedTurn[] = [];
  for (const turn of [...news.filter(({ id }) => id), ...news.filter(({ id }) => !id)]) {
    const answer = answerIn([...held.values()], turn.replyTo ?? "");
    // The window may hold only the end of a stored answer.
    const isAhead = (other: ChatTurn): boolean =>
      !turn.id && Boolean(other.id) && other.answerId !== turn.answerId && byPlace(other, turn) > 0;
    const rival = held.get(turn.responseId) ?? answer.find(isAhead);
    const hasLost = turn.superseded || lost.has(turn.answerId) || lost.has(turn.resumes);
    if (turn.answerId && (hasLost || (rival && rival.answerId !== turn.answerId))) lost.add(turn.answerId);
    if (rival || hasLost) continue;
    const before = answer.findLast((other) => byPlace(other, turn) < 0) ?? held.get(turn.replyTo ?? "");
    const dated = turn.id ? turn : datedAfter(before, turn);
    held.set(turn.responseId, dated);
    standing.push(dated);
  }
  return standing;
}

/** The turns that are still in the queue, and that their replay will store. */
export function pendingIn(known: Known): SavedTurn[] {
  return standingIn(known).filter(({ id }) => !id);
}

/** Whether another answer is known to hold the place that a turn of an answer is bound for. */
export function isPlaceTaken(known: Known, turn: OutgoingTurn): boolean {
  const holder = allTurnsOf(viewOf(known)).find(({ responseId }) => responseId === turn.responseId);
  return holder !== undefined && Boolean(turn.answerId) && holder.answerId !== turn.answerId;
}

/** The ids that a guardrail's reply `blocks`, without the messages that have been answered since, and their answers. */
export function stillToBlock(stopped: OutgoingTurn, context: ChatContext): string[] {
  if (isRemoved(context, stopped)) return [];
  const turns = allTurnsOf(context);
  const unanswered = unansweredIn(context);
  const settled = turns
    .filter(({ role, responseId }) => role === "USER" && !unanswered.includes(responseId))
    .flatMap((message) => [message, ...answerIn(turns, message.responseId)]);
  return (stopped.blocks ?? []).filter((id) => !settled.some(({ responseId }) => responseId === id));
}

/** Adds a turn as its delivery does: what it blocks is judged just before it goes in. */
export function withSaved(context: ChatContext, turn: SavedTurn): ChatContext {
  const before = turn.blocks ? withBlocked(context, stillToBlock(turn, context)) : context;
  return withTurns(before, [asChatTurn(turn)]);
}

export function viewOf(known: Known): ChatContext {
  return standingIn(known).sort(inConversationOrder).reduce(withSaved, known.context);
}

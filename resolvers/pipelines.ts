// Which steps serve each field, in order.

import type { FieldName } from "../model/documents.js";
import * as attachmentUrls from "./attachments/attachmentUrls.js";
import * as presign from "./attachments/steps/presign.js";
import * as storeAttachments from "./attachments/storeAttachments.js";
import * as context from "./context/context.js";
import * as resume from "./context/resume.js";
import * as findLatestSessions from "./context/steps/findLatestSessions.js";
import * as readHead from "./context/steps/readHead.js";
import * as readLatestTurns from "./context/steps/readLatestTurns.js";
import * as customerToken from "./customers/customerToken.js";
import * as onChange from "./customers/onChange.js";
import * as publishChange from "./customers/publishChange.js";
import * as signToken from "./customers/steps/signToken.js";
import * as publishMove from "./events/steps/publishMove.js";
import * as publishOverwritten from "./events/steps/publishOverwritten.js";
import * as publishReply from "./events/steps/publishReply.js";
import * as beginExchange from "./exchange/beginExchange.js";
import * as saveReply from "./exchange/saveReply.js";
import * as claimHandoff from "./handoffs/claimHandoff.js";
import * as closedHandoffs from "./handoffs/closedHandoffs.js";
import * as closeOverdueHandoff from "./handoffs/closeOverdueHandoff.js";
import * as handoffs from "./handoffs/handoffs.js";
import type { Moving } from "./handoffs/move.js";
import * as onHandoff from "./handoffs/onHandoff.js";
import * as rateHandoff from "./handoffs/rateHandoff.js";
import * as releaseHandoff from "./handoffs/releaseHandoff.js";
import * as reply from "./handoffs/reply.js";
import * as requestHandoff from "./handoffs/requestHandoff.js";
import type { Moved, Recorded } from "./handoffs/stash.js";
import * as findRecipient from "./handoffs/steps/findRecipient.js";
import * as keepRecord from "./handoffs/steps/keepRecord.js";
import * as markAnnounced from "./handoffs/steps/markAnnounced.js";
import * as moveHandoff from "./handoffs/steps/moveHandoff.js";
import * as readClaim from "./handoffs/steps/readClaim.js";
import * as readClosed from "./handoffs/steps/readClosed.js";
import * as readEvenIfExpired from "./handoffs/steps/readEvenIfExpired.js";
import * as readHolder from "./handoffs/steps/readHolder.js";
import * as readQueue from "./handoffs/steps/readQueue.js";
import * as recordMove from "./handoffs/steps/recordMove.js";
import * as storeRating from "./handoffs/steps/storeRating.js";
import * as transferHandoff from "./handoffs/transferHandoff.js";
import * as addNote from "./notes/addNote.js";
import * as notes from "./notes/notes.js";
import * as redactNote from "./notes/redactNote.js";
import * as restoreNote from "./notes/restoreNote.js";
import * as putNote from "./notes/steps/putNote.js";
import * as readNotes from "./notes/steps/readNotes.js";
import * as removeText from "./notes/steps/removeText.js";
import * as agents from "./presence/agents.js";
import * as setPresence from "./presence/setPresence.js";
import * as countAgents from "./presence/steps/countAgents.js";
import * as putHeartbeat from "./presence/steps/putHeartbeat.js";
import * as readLastHeartbeat from "./presence/steps/readLastHeartbeat.js";
import * as readPresence from "./presence/steps/readPresence.js";
import * as blockTurns from "./privacy/blockTurns.js";
import * as clearSession from "./privacy/clearSession.js";
import * as erase from "./privacy/erase.js";
import * as erasure from "./privacy/erasure.js";
import * as erasures from "./privacy/erasures.js";
import * as exportPage from "./privacy/export.js";
import * as redactSession from "./privacy/redactSession.js";
import * as redactTurn from "./privacy/redactTurn.js";
import * as rewindSession from "./privacy/rewindSession.js";
import type { PrivacyCall, Removal } from "./privacy/stash.js";
import * as purgeExpired from "./privacy/steps/purgeExpired.js";
import * as rebuildSummary from "./privacy/steps/rebuildSummary.js";
import * as redactRecords from "./privacy/steps/redactRecords.js";
import * as remove from "./privacy/steps/remove.js";
import * as removeParts from "./privacy/steps/removeParts.js";
import * as searchTurns from "./recall/searchTurns.js";
import * as search from "./recall/steps/search.js";
import * as markReviewed from "./review/markReviewed.js";
import * as replacedAnswers from "./review/replacedAnswers.js";
import * as sessions from "./review/sessions.js";
import * as readReplaced from "./review/steps/readReplaced.js";
import * as customerSessions from "./sessions/customerSessions.js";
import * as session from "./sessions/session.js";
import * as startSession from "./sessions/startSession.js";
import type { Reread, WithMeta } from "./sessions/stash.js";
import * as changeSession from "./sessions/steps/changeSession.js";
import * as createSession from "./sessions/steps/createSession.js";
import * as findCustomerSessions from "./sessions/steps/findCustomerSessions.js";
import * as findSession from "./sessions/steps/findSession.js";
import * as previewSessions from "./sessions/steps/previewSessions.js";
import * as readSession from "./sessions/steps/readSession.js";
import * as rereadSession from "./sessions/steps/rereadSession.js";
import * as updateSession from "./sessions/updateSession.js";
import * as putSummary from "./summaries/putSummary.js";
import * as readSummary from "./summaries/steps/readSummary.js";
import * as requestSummary from "./summaries/steps/requestSummary.js";
import * as summarizeForAgent from "./summaries/steps/summarizeForAgent.js";
import * as summarizeSession from "./summaries/summarizeSession.js";
import * as summary from "./summaries/summary.js";
import * as annotateTurn from "./turns/annotateTurn.js";
import * as appendTurn from "./turns/appendTurn.js";
import * as markTurn from "./turns/markTurn.js";
import * as onTurn from "./turns/onTurn.js";
import type { Appended, NewTurn, WithPacked } from "./turns/stash.js";
import * as confirmTurn from "./turns/steps/confirmTurn.js";
import * as countTurn from "./turns/steps/countTurn.js";
import * as reconcileTurn from "./turns/steps/reconcileTurn.js";
import * as findTurnId from "./turns/steps/findTurnId.js";
import * as fixTurnId from "./turns/steps/fixTurnId.js";
import * as pack from "./turns/steps/pack.js";
import * as amendTurn from "./turns/steps/amendTurn.js";
import * as putTurn from "./turns/steps/putTurn.js";
import * as readPage from "./turns/steps/readPage.js";
import * as readTurn from "./turns/steps/readTurn.js";
import * as unpack from "./turns/steps/unpack.js";
import * as turn from "./turns/turn.js";
import * as turns from "./turns/turns.js";
import * as findLateTurns from "./updates/steps/findLateTurns.js";
import * as readLobby from "./updates/steps/readLobby.js";
import * as readNewTurns from "./updates/steps/readNewTurns.js";
import * as updates from "./updates/updates.js";
import { pipeline, type Pipeline, type Steps, unit, type Wired } from "./wiring.js";

/** How many queries `handoffs` may make to read past expired sessions. */
const QUEUE_READS = 6;

/**
 * An ordinary append runs only `fixTurnId`, `putTurn` and `countTurn` of these. Each step is safe
 * to repeat, so a retry finishes what a failed attempt left.
 */
function append(read: Steps<NewTurn & WithPacked & WithMeta>): Steps<Appended> {
  return read
    .run("table", fixTurnId)
    .run("table", putTurn)
    .run("privacy", reconcileTurn)
    .run("table", countTurn)
    .run("table", confirmTurn)
    .run("summaries", requestSummary);
}

function tryMove(read: Steps<Moving & WithMeta>): Steps<Moving & Moved & Reread> {
  return read.run("table", moveHandoff).run("table", rereadSession);
}

/**
 * The event comes last. A failure to publish ends the call, and a retry finds the move already
 * made, so it would skip `recordMove`.
 */
function announce(moved: Steps<Moving & Moved & Reread>): Steps<Moving & Reread> {
  return moved.run("handoffs", recordMove).run("summaries", summarizeForAgent).run("events", publishMove);
}

function move(start: Steps<Moving>): Steps<Moving & Reread> {
  return announce(tryMove(start.run("table", readSession)));
}

/**
 * Stores a closed handoff's record before publishing its event, so that an EventBridge outage does
 * not keep the handoff off the list of closed ones.
 */
function record(moved: Steps<Moving & Moved & Reread>): Steps<Moving & Reread & Recorded> {
  return moved
    .run("handoffs", recordMove)
    .run("table", keepRecord)
    .run("events", publishMove)
    .run("table", markAnnounced);
}

/** A new handoff replaces a closed one on META, so that one's record must be stored first. */
function tryRequest(read: Steps<Moving & WithMeta>): Steps<Moving & Moved & Reread> {
  return tryMove(read.run("table", keepRecord));
}

function removal(start: Steps<PrivacyCall>): Steps<Removal> {
  return start.run("privacy", remove).run("summaries", rebuildSummary);
}

const watchSession = pipeline(onTurn, (start) => start.run("table", readSession));

const loadContext = pipeline(context, (start) =>
  start.run("table", readHead).run("table", readHead).run("table", readLatestTurns).run("gzip", unpack),
);

export const RESOLVERS: Record<FieldName, Pipeline | Wired> = {
  startSession: pipeline(startSession, (start) =>
    start
      .run("table", findSession)
      .run("privacy", purgeExpired)
      .run("events", publishOverwritten)
      .run("table", createSession)
      .run("table", rereadSession),
  ),
  // The second try is for a writer who lost the race to create the state.
  updateSession: pipeline(updateSession, (start) =>
    start
      .run("table", readSession)
      .run("table", changeSession)
      .run("table", rereadSession)
      .run("table", changeSession)
      .run("table", rereadSession),
  ),
  session: pipeline(session, (start) => start.run("table", readSession)),
  customerSessions: pipeline(customerSessions, (start) =>
    start.run("table", findCustomerSessions).run("privacy", previewSessions),
  ),

  sessions: unit("privacy", sessions),
  markReviewed: unit("privacy", markReviewed),
  replacedAnswers: pipeline(replacedAnswers, (start) =>
    start.run("table", readSession).run("table", readReplaced).run("gzip", unpack),
  ),

  // Gzip is slow, so it comes before the read of META that dates the turn. Otherwise a long message
  // could be dated before a short one that was stored first, and whose answer had already begun
  // without it.
  appendTurn: pipeline(appendTurn, (start) =>
    append(start.run("gzip", pack).run("table", readSession).run("table", findTurnId).run("table", readTurn)),
  ),
  annotateTurn: unit("privacy", annotateTurn),
  markTurn: pipeline(markTurn, (start) =>
    start.run("table", readSession).run("table", findTurnId).run("table", amendTurn).run("gzip", unpack),
  ),
  turn: pipeline(turn, (start) =>
    start.run("table", readSession).run("table", findTurnId).run("table", readTurn).run("gzip", unpack),
  ),
  turns: pipeline(turns, (start) =>
    start.run("table", readSession).run("table", readPage).run("gzip", unpack),
  ),
  searchTurns: pipeline(searchTurns, (start) => start.run("table", readSession).run("recall", search)),
  onTurn: watchSession,

  beginExchange: unit("exchange", beginExchange),
  saveReply: unit("exchange", saveReply),

  storeAttachments: unit("attachments", storeAttachments),
  attachmentUrls: pipeline(attachmentUrls, (start) =>
    start.run("table", readSession).run("attachments", presign),
  ),

  context: loadContext,
  loadContext,
  resume: pipeline(resume, (start) =>
    start
      .run("table", findLatestSessions)
      .run("table", readHead)
      .run("table", readHead)
      .run("table", readHead)
      .run("table", readLatestTurns)
      .run("gzip", unpack),
  ),
  summary: pipeline(summary, (start) =>
    start.run("table", readSession).run("table", readSummary).run("gzip", unpack),
  ),
  putSummary: unit("summaries", putSummary),
  summarizeSession: unit("summaries", summarizeSession),

  // The second try is for a request that would raise the priority, and lost a race to another move.
  requestHandoff: pipeline(requestHandoff, (start) =>
    announce(tryRequest(tryRequest(start.run("table", readSession)))),
  ),
  claimHandoff: pipeline(claimHandoff, move),
  releaseHandoff: pipeline(releaseHandoff, (start) => record(tryMove(start.run("table", readSession)))),
  transferHandoff: pipeline(transferHandoff, (start) => move(start.run("table", findRecipient))),
  closeOverdueHandoff: pipeline(closeOverdueHandoff, (start) =>
    record(
      start
        .run("table", readEvenIfExpired)
        .run("table", readHolder)
        .run("table", moveHandoff)
        .run("table", readEvenIfExpired),
    ),
  ),
  rateHandoff: pipeline(rateHandoff, (start) =>
    start.run("table", readSession).run("table", keepRecord).run("privacy", storeRating),
  ),
  reply: pipeline(reply, (start) =>
    append(start.run("gzip", pack).run("table", readClaim)).run("events", publishReply),
  ),
  handoffs: pipeline(handoffs, (start) =>
    Array.from({ length: QUEUE_READS })
      .reduce<typeof start>((steps) => steps.run("table", readQueue), start)
      .run("privacy", readClosed),
  ),
  closedHandoffs: unit("privacy", closedHandoffs),
  onHandoff: unit("none", onHandoff),
  updates: pipeline(updates, (start) =>
    start
      .run("table", readSession)
      .run("table", readNewTurns)
      .run("table", findLateTurns)
      .run("table", findLateTurns)
      .run("table", readNewTurns)
      .run("gzip", unpack)
      .run("table", readLobby),
  ),

  customerToken: pipeline(customerToken, (start) => start.run("table", readSession).run("tokens", signToken)),
  onChange: pipeline(onChange, (start) => start.run("table", readSession)),
  publishChange: unit("none", publishChange),

  setPresence: pipeline(setPresence, (start) =>
    start.run("table", readLastHeartbeat).run("table", putHeartbeat).run("handoffs", countAgents),
  ),
  agents: pipeline(agents, (start) => start.run("table", readPresence)),
  addNote: pipeline(addNote, (start) =>
    start.run("table", readSession).run("table", readNotes).run("table", putNote),
  ),
  restoreNote: pipeline(restoreNote, (start) =>
    start.run("table", readSession).run("table", readNotes).run("table", putNote),
  ),
  notes: pipeline(notes, (start) => start.run("table", readSession).run("table", readNotes)),
  redactNote: pipeline(redactNote, (start) => start.run("table", readSession).run("table", removeText)),
  onNote: watchSession,

  clearSession: unit("privacy", clearSession),
  redactTurn: pipeline(redactTurn, removal),
  blockTurns: pipeline(blockTurns, removal),
  rewindSession: pipeline(rewindSession, removal),
  redactSession: pipeline(redactSession, (start) =>
    start
      .run("table", readSession)
      .run("table", removeParts)
      .run("table", rereadSession)
      .run("privacy", redactRecords),
  ),
  exportCustomer: unit("privacy", exportPage),
  exportSession: unit("privacy", exportPage),
  eraseCustomer: unit("privacy", erase),
  eraseSession: unit("privacy", erase),
  erasure: unit("erasures", erasure),
  erasures: unit("privacy", erasures),
  sessionErasures: unit("privacy", erasures),
};

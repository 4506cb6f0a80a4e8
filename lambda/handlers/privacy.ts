// Despite its name, which a deployed stack must keep, this function does more than export and erase.
// It also rewinds, blocks, annotates, rates, lists sessions, and finishes appends that conflict.

import type { PrivacyActions } from "../../model/lambda-calls.js";
import { MAX_PAGE_SIZE } from "../../model/limits.js";
import { SESSIONS_CREATED, SESSIONS_EXPIRED } from "../../model/metrics.js";
import { listClosed } from "../handoffs/closed.js";
import { rateHandoff } from "../handoffs/rate.js";
import { blockTurns } from "../turns/block.js";
import { clearSession } from "../privacy/clear.js";
import { reconcileTurn } from "../turns/reconcile.js";
import { latestErasures, sessionsFound } from "../privacy/erasure/history.js";
import { requestErasure } from "../privacy/erasure/request.js";
import { exportPage } from "../privacy/export/page.js";
import { redactRecords } from "../privacy/handoff-texts.js";
import { purge } from "../privacy/purge.js";
import { redactTurn } from "../privacy/redact.js";
import { rewindSession } from "../turns/rewind/rewind.js";
import { enqueue, leaveToQueue } from "../privacy/sweep-queue.js";
import { settleMs, startDeadline } from "../privacy/timing.js";
import { annotateTurn } from "../review/annotate.js";
import { listSessions, markReviewed } from "../review/list.js";
import { previewSessions } from "../review/previews.js";
import { emitMetric } from "../shared/metrics.js";
import { serveActions } from "../shared/serve-actions.js";

export const handler = serveActions<PrivacyActions>("ALL", {
  clear: ({ sessionId }) => clearSession(sessionId),
  redact: ({ sessionId, turnId }) => redactTurn(sessionId, turnId),
  block: ({ sessionId, responseIds }) => blockTurns(sessionId, responseIds),
  rewind: ({ sessionId, ...point }) => rewindSession(sessionId, point),
  reconcileTurn,
  closedHandoffs: listClosed,
  rateHandoff,
  redactRecords,
  annotate: annotateTurn,
  sessions: listSessions,
  markReviewed,
  previews: ({ customerId, sessionIds }) => previewSessions(customerId, sessionIds),
  export: ({ subject, nextToken }) => exportPage(subject, nextToken),
  async erase({ subject, requestedBy }) {
    const record = await requestErasure(subject, requestedBy);
    if (subject.kind === "session") return { record };
    return { record, sessionIds: await sessionsFound(record).catch(leaveToQueue) };
  },
  erasures: ({ subject }) => latestErasures(subject, MAX_PAGE_SIZE),
  async purgeReplaced({ sessionId }) {
    await enqueue({ job: "purge", sessionId }, settleMs());
    await purge(sessionId, startDeadline()).catch(leaveToQueue);
    // The stream shows an overwritten META as a change like any other, so it cannot count these.
    emitMetric(SESSIONS_EXPIRED, 1);
    emitMetric(SESSIONS_CREATED, 1);
    return null;
  },
});

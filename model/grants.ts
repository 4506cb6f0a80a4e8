// Which IAM callers may call each field. A field that the schema opens to IAM does not compile without a row.

import type { IamField } from "./operations.js";

/**
 * Besides the two public grants, the stack's own functions: `replay` empties the write-behind
 * queue, `schedule` closes overdue handoffs, and `stream` signals changes. `exchange` serves
 * `beginExchange` and `saveReply`, and may call neither, so it can never call itself.
 */
export type Grantee = "orchestrator" | "privacy" | "replay" | "schedule" | "stream" | "exchange";

export const GRANTS: Readonly<Record<IamField, readonly Grantee[]>> = {
  session: ["orchestrator", "replay", "exchange"],
  context: ["orchestrator", "exchange"],
  turns: ["orchestrator", "exchange"],
  turn: ["orchestrator"],
  searchTurns: ["orchestrator"],
  attachmentUrls: ["orchestrator", "privacy", "exchange"],
  summary: ["orchestrator"],
  customerSessions: ["orchestrator"],
  sessions: ["privacy"],
  resume: ["orchestrator"],
  handoffs: ["orchestrator"],
  closedHandoffs: ["privacy"],
  updates: ["orchestrator"],
  customerToken: ["orchestrator"],
  exportCustomer: ["privacy"],
  exportSession: ["privacy"],
  erasure: ["privacy"],
  erasures: ["privacy"],
  sessionErasures: ["privacy"],

  startSession: ["orchestrator", "replay", "exchange"],
  updateSession: ["orchestrator", "replay", "exchange"],
  beginExchange: ["orchestrator"],
  saveReply: ["orchestrator"],
  appendTurn: ["orchestrator", "replay", "exchange"],
  storeAttachments: ["orchestrator", "exchange"],
  loadContext: ["orchestrator", "replay", "exchange"],
  annotateTurn: ["orchestrator"],
  markTurn: ["orchestrator", "exchange"],
  blockTurns: ["orchestrator", "replay", "exchange"],
  rewindSession: ["orchestrator"],
  putSummary: ["orchestrator"],
  summarizeSession: ["orchestrator"],
  clearSession: ["orchestrator"],
  requestHandoff: ["orchestrator"],
  releaseHandoff: ["orchestrator"],
  rateHandoff: ["orchestrator"],
  closeOverdueHandoff: ["schedule"],
  publishChange: ["stream"],
  restoreNote: ["privacy"],
  redactNote: ["privacy"],
  redactTurn: ["privacy"],
  redactSession: ["privacy"],
  eraseCustomer: ["privacy"],
  eraseSession: ["privacy"],

  onTurn: ["orchestrator"],
  onHandoff: ["orchestrator"],
};

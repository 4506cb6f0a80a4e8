// Which IAM callers may call each field. A field that the schema opens to IAM does not compile without a row.

import type { IamField } from "./operations.js";

/** `replay` empties the write-behind queue, `schedule` closes overdue handoffs, and `stream` signals changes. */
export type Grantee = "orchestrator" | "privacy" | "replay" | "schedule" | "stream";

export const GRANTS: Readonly<Record<IamField, readonly Grantee[]>> = {
  session: ["orchestrator", "replay"],
  context: ["orchestrator"],
  turns: ["orchestrator"],
  turn: ["orchestrator"],
  searchTurns: ["orchestrator"],
  attachmentUrls: ["orchestrator", "privacy"],
  summary: ["orchestrator"],
  customerSessions: ["orchestrator"],
  resume: ["orchestrator"],
  handoffs: ["orchestrator"],
  updates: ["orchestrator"],
  customerToken: ["orchestrator"],
  exportCustomer: ["privacy"],
  exportSession: ["privacy"],
  erasure: ["privacy"],
  erasures: ["privacy"],
  sessionErasures: ["privacy"],

  startSession: ["orchestrator", "replay"],
  updateSession: ["orchestrator", "replay"],
  appendTurn: ["orchestrator", "replay"],
  storeAttachments: ["orchestrator"],
  loadContext: ["orchestrator", "replay"],
  annotateTurn: ["orchestrator"],
  markTurn: ["orchestrator"],
  blockTurns: ["orchestrator", "replay"],
  rewindSession: ["orchestrator"],
  putSummary: ["orchestrator"],
  summarizeSession: ["orchestrator"],
  clearSession: ["orchestrator"],
  requestHandoff: ["orchestrator"],
  releaseHandoff: ["orchestrator"],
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

// Every field that an IAM caller can reach.

import {
  CONTEXT,
  ERASURE,
  EXPORT,
  HANDOFF,
  pageOf,
  SESSION,
  SESSION_REF,
  SUMMARY,
  TURN,
  TURN_EVENT,
} from "../../model/selections.js";
import type { Caller } from "../outputs.js";

const SESSION_ID = { sessionId: "ID!" };
const CUSTOMER_ID = { customerId: "ID!" };
const TOKEN = { nextToken: "String" };
const PAGING = { limit: "Int", ...TOKEN };
const WINDOW = { maxTurns: "Int", maxTokens: "Int" };
const LOAD = { ...SESSION_ID, customerId: "ID", ...WINDOW, consistent: "Boolean" };
const TURN_FILTER = { after: "ID", role: "Role", newestFirst: "Boolean", consistent: "Boolean" };
const RELEASE = { handoffId: "ID!", outcome: "HandoffOutcome!" };

export interface Field {
  readonly kind: "query" | "mutation" | "subscription";
  /** What it mainly reads or writes, for traces. */
  readonly itemType: "META" | "TURN" | "SUMMARY" | "ERASURE";
  /** Each argument's GraphQL type. */
  readonly args: Readonly<Record<string, string>>;
  readonly selection: string;
  /** Whose grant covers it. */
  readonly caller: Caller;
}

type Define = (itemType: Field["itemType"], args: Field["args"], selection: string, caller?: Caller) => Field;

function ofKind(kind: Field["kind"]): Define {
  return (itemType, args, selection, caller = "orchestrator") => ({
    kind,
    itemType,
    args,
    selection,
    caller,
  });
}

const query = ofKind("query");
const mutation = ofKind("mutation");
const subscription = ofKind("subscription");

export const FIELDS = {
  session: query("META", SESSION_ID, SESSION),
  context: query("TURN", LOAD, CONTEXT),
  turns: query("TURN", { ...SESSION_ID, ...TURN_FILTER, ...PAGING }, pageOf(TURN)),
  turn: query("TURN", { ...SESSION_ID, responseId: "ID!" }, TURN),
  customerSessions: query("META", { ...CUSTOMER_ID, ...PAGING }, pageOf(SESSION_REF)),
  resume: query("TURN", { ...CUSTOMER_ID, ...WINDOW }, CONTEXT),
  handoffs: query("META", { status: "HandoffStatus", ...PAGING }, pageOf(HANDOFF)),
  exportCustomer: query("TURN", { ...CUSTOMER_ID, ...TOKEN }, pageOf(EXPORT), "privacy"),
  exportSession: query("TURN", { ...SESSION_ID, ...TOKEN }, pageOf(EXPORT), "privacy"),
  erasure: query("ERASURE", { erasureId: "ID!" }, ERASURE, "privacy"),
  erasures: query("ERASURE", CUSTOMER_ID, ERASURE, "privacy"),

  startSession: mutation("META", { input: "StartSessionInput!" }, SESSION),
  updateSession: mutation("META", { input: "UpdateSessionInput!" }, SESSION),
  appendTurn: mutation("TURN", { input: "AppendTurnInput!" }, TURN_EVENT),
  loadContext: mutation("TURN", LOAD, CONTEXT),
  putSummary: mutation("SUMMARY", { input: "PutSummaryInput!" }, SUMMARY),
  summarizeSession: mutation("SUMMARY", SESSION_ID, SUMMARY),
  clearSession: mutation("META", SESSION_ID, SESSION),
  requestHandoff: mutation("META", { ...SESSION_ID, reason: "String!", priority: "Int" }, HANDOFF),
  releaseHandoff: mutation("META", { ...SESSION_ID, ...RELEASE }, HANDOFF),
  redactTurn: mutation("TURN", { ...SESSION_ID, turnId: "ID!" }, TURN_EVENT, "privacy"),
  eraseCustomer: mutation("ERASURE", CUSTOMER_ID, ERASURE, "privacy"),
  eraseSession: mutation("ERASURE", SESSION_ID, ERASURE, "privacy"),

  onTurn: subscription("TURN", SESSION_ID, TURN_EVENT),
  onHandoff: subscription("META", { sessionId: "ID" }, HANDOFF),
};

export type FieldName = keyof typeof FIELDS;

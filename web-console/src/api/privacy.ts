// What only supervisors may call.

import type { Erasure, ExportPage, SessionPage, TurnEvent } from "../../../model/api.js";
import type { Subject } from "../../../model/erasure.js";
import { ERASURE, EXPORT, pageOf, SESSION_REF, TURN_EVENT } from "../../../model/selections.js";
import { request } from "./amplify.js";
import { operation } from "./documents.js";

const FIELD_SUFFIX = { customer: "Customer", session: "Session" };

const SESSIONS = operation(
  "query",
  "customerSessions",
  { customerId: "ID!", nextToken: "String" },
  pageOf(SESSION_REF),
);
const REDACT = operation("mutation", "redactTurn", { sessionId: "ID!", turnId: "ID!" }, TURN_EVENT);
const ONE_ERASURE = operation("query", "erasure", { erasureId: "ID!" }, ERASURE);
const ERASURES = operation("query", "erasures", { customerId: "ID!" }, ERASURE);

export function customerSessions(customerId: string, nextToken: string | null): Promise<SessionPage> {
  return request(SESSIONS, { customerId, nextToken });
}

export function redactTurn(sessionId: string, turnId: string): Promise<TurnEvent> {
  return request(REDACT, { sessionId, turnId });
}

export function exportPage({ kind, id }: Subject, nextToken: string | null): Promise<ExportPage> {
  const types = { [`${kind}Id`]: "ID!", nextToken: "String" };
  return request(operation("query", `export${FIELD_SUFFIX[kind]}`, types, pageOf(EXPORT)), {
    [`${kind}Id`]: id,
    nextToken,
  });
}

export function erase({ kind, id }: Subject): Promise<Erasure> {
  const types = { [`${kind}Id`]: "ID!" };
  return request(operation("mutation", `erase${FIELD_SUFFIX[kind]}`, types, ERASURE), { [`${kind}Id`]: id });
}

export function readErasure(erasureId: string): Promise<Erasure | null> {
  return request(ONE_ERASURE, { erasureId });
}

export function customerErasures(customerId: string): Promise<Erasure[]> {
  return request(ERASURES, { customerId });
}

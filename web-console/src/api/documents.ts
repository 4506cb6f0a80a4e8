// Mutations select every field, because subscribers get only what the caller selected.

const HANDOFF = `{
  sessionId handoffId status customerId reason priority requestedAt agentId agentName claimedAt outcome expiresAt
}`;
const SESSION = `{
  sessionId customerId tier status pageContext turnCount createdAt updatedAt expiresAt handoff ${HANDOFF}
}`;
const TURN = `{
  id responseId role content toolCalls { id name arguments } toolCallId isError author metadata redacted createdAt
}`;
const TURN_EVENT = `{ sessionId turn ${TURN} turnCount status duplicate }`;
const SUMMARY = "{ text throughTurnId turnCount createdAt }";
const ERASURE = "{ erasureId status sessionsErased itemsErased requestedBy requestedAt completedAt }";
const EXPORT = `{ items { session ${SESSION} turns ${TURN} summaries ${SUMMARY} } nextToken }`;

export const selections = { HANDOFF, SESSION, TURN, TURN_EVENT, SUMMARY, ERASURE, EXPORT };

export interface Operation {
  readonly field: string;
  readonly query: string;
}

/** `types` gives the GraphQL type of each argument. */
export function operation(
  kind: "query" | "mutation" | "subscription",
  field: string,
  types: Record<string, string>,
  selection: string,
): Operation {
  const declared = Object.entries(types).map(([name, type]) => `$${name}: ${type}`);
  const passed = Object.keys(types).map((name) => `${name}: $${name}`);
  return { field, query: `${kind} ${field}(${declared.join()}) { ${field}(${passed.join()}) ${selection} }` };
}

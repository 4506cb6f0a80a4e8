// Every field of each type. Callers select them all, because subscribers get only what was selected.

export const HANDOFF = `{ sessionId handoffId status customerId reason priority requestedAt agentId agentName claimedAt outcome expiresAt }`;
export const SESSION = `{ sessionId customerId tier status pageContext turnCount createdAt updatedAt expiresAt handoff ${HANDOFF} }`;
export const SESSION_REF = `{ sessionId turnCount updatedAt expiresAt }`;
export const TURN = `{ id responseId role content toolCalls { id name arguments } toolCallId isError author metadata redacted createdAt }`;
export const TURN_EVENT = `{ sessionId turn ${TURN} turnCount status duplicate }`;
export const SUMMARY = `{ text throughTurnId turnCount createdAt }`;
export const CONTEXT = `{ session ${SESSION} summary ${SUMMARY} turns ${TURN} omittedTurns estimatedTokens }`;
export const ERASURE = `{ erasureId status sessionsErased itemsErased requestedBy requestedAt completedAt }`;
export const EXPORT = `{ session ${SESSION} turns ${TURN} summaries ${SUMMARY} }`;

export function pageOf(item: string): string {
  return `{ items ${item} nextToken }`;
}

// Which unsent or unanswered messages outlive a reload, and which come back after it.

import { type Model, type Outgoing, turnOf } from "./model.js";
import type { KeptOutbox } from "./page.js";

/** Files cannot be kept, so a message that had some waits for the customer to decide. */
function withoutFiles(message: Outgoing): Outgoing {
  const goesOn = message.files.length === 0 && (message.stage === "held" || message.stage === "sending");
  const stopped = message.stage === "unanswered" ? message.stage : "failed";
  return { ...message, files: [], stage: goesOn ? "held" : stopped };
}

/** The handler finishes a stored message by itself, unless it has said that it gave up. */
function isUnfinished(model: Model, { id, stage, text }: Outgoing): boolean {
  return turnOf(model, id) ? stage === "unanswered" : stage !== "sent" && text !== "";
}

export function toKeep(model: Model): KeptOutbox | undefined {
  const unsent = model.outbox.filter((message) => isUnfinished(model, message));
  return unsent.length > 0 ? { sessionId: model.sessionId, messages: unsent.map(withoutFiles) } : undefined;
}

/** Nothing comes back into another conversation, which may be another person's. */
export function toRestore(model: Model, kept: KeptOutbox | undefined): Outgoing[] {
  if (!kept?.sessionId || kept.sessionId !== model.sessionId) return [];
  return kept.messages.filter((message) => isUnfinished(model, message));
}

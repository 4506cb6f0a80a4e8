// Which unsent or unanswered messages outlive a reload, and which come back after it.

import { type Model, type Outgoing, turnOf } from "./model.js";
import type { KeptOutbox } from "./page.js";

function stageAfterReload({ stage, text }: Outgoing, hasLostFiles: boolean): Outgoing["stage"] {
  if (stage === "unanswered" || stage === "refused") return stage;
  // The customer decides whether the text should go without its files.
  if (hasLostFiles) return text === "" ? "refused" : "failed";
  return stage === "failed" ? stage : "held";
}

/** The tab's storage holds only text, so a file comes back as its name. */
function withoutFiles(message: Outgoing): Outgoing {
  const lostFiles = message.lostFiles ?? message.files.map(({ name }) => name);
  return { ...message, files: [], lostFiles, stage: stageAfterReload(message, lostFiles.length > 0) };
}

/** The handler finishes a stored message by itself, unless it has said that it gave up. */
function isUnfinished(model: Model, { id, stage }: Outgoing): boolean {
  return turnOf(model, id) ? stage === "unanswered" : stage !== "sent";
}

export function toKeep(model: Model): KeptOutbox | undefined {
  const unfinished = model.outbox.filter((message) => isUnfinished(model, message));
  if (unfinished.length === 0) return undefined;
  const losesFiles = unfinished.some(({ id, files }) => files.length > 0 && !turnOf(model, id));
  return { sessionId: model.sessionId, messages: unfinished.map(withoutFiles), losesFiles };
}

/** Nothing comes back into another conversation, which may be another person's. */
export function toRestore(model: Model, kept: KeptOutbox | undefined): Outgoing[] {
  if (!kept?.sessionId || kept.sessionId !== model.sessionId) return [];
  return kept.messages.filter((message) => isUnfinished(model, message));
}

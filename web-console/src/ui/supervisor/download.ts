import type { ExportPage, SessionExport } from "../../../../model/api.js";
import type { Subject } from "../../../../model/erasure.js";
import { exportLines } from "../../../../model/export-file.js";
import { ExplainedError, toApiError } from "../../api/errors.js";
import { exportPage } from "../../api/privacy.js";
import { shownId } from "../ids.js";
import { saveFile } from "../save-file.js";
import { filesFor } from "./export-files.js";

async function itemsOf(subject: Subject): Promise<SessionExport[]> {
  const items: SessionExport[] = [];
  let nextToken: string | null = null;
  try {
    do {
      const page: ExportPage = await exportPage(subject, nextToken);
      items.push(...page.items);
      nextToken = page.nextToken;
    } while (nextToken);
  } catch (error) {
    if (toApiError(error).type === "SessionNotFound") return [];
    throw error;
  }
  return items;
}

/** An empty file would pass for a whole export, so none is saved. */
export async function downloadExport(subject: Subject): Promise<{ sessions: number; missingFiles: number }> {
  const items = await itemsOf(subject);
  if (items.length === 0) {
    throw new ExplainedError(
      `Nothing was found for ${subject.kind} ${shownId(subject.id)}, so no file was saved.`,
    );
  }
  const { base64ById, missing } = await filesFor(items);
  saveFile(
    `${subject.kind}-${subject.id.replace(/[^\p{L}\p{N}_-]/gu, "_")}.jsonl`,
    exportLines(items, base64ById),
  );
  return { sessions: new Set(items.map(({ session }) => session.sessionId)).size, missingFiles: missing };
}

import { Download, Trash2 } from "lucide-react";
import { createContext, use, type ReactNode } from "react";
import type { ExportPage, SessionExport } from "../../../../model/api.js";
import type { Subject } from "../../../../model/erasure.js";
import { exportFile } from "../../../../model/export-file.js";
import { exportPage } from "../../api/privacy.js";
import { useAction } from "../hooks.js";
import { Problem } from "../parts.js";

/** Opens the erasure dialog, which has to outlive the view of what it erases. */
export const EraseContext = createContext<(subject: Subject) => void>(() => undefined);

const DOWNLOAD_GRACE_MS = 60_000;

async function download(subject: Subject): Promise<void> {
  const items: SessionExport[] = [];
  let nextToken: string | null = null;
  do {
    const page: ExportPage = await exportPage(subject, nextToken);
    items.push(...page.items);
    nextToken = page.nextToken;
  } while (nextToken);

  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([exportFile(items)], { type: "application/jsonl" }));
  link.download = `${subject.kind}-${subject.id.replace(/[^\p{L}\p{N}_-]/gu, "_")}.jsonl`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_GRACE_MS);
}

export function PrivacyActions({ subject }: { subject: Subject }): ReactNode {
  const askToErase = use(EraseContext);
  const { run, isBusy, error } = useAction();
  return (
    <>
      <div className="buttons">
        <button className="button" aria-busy={isBusy} onClick={() => run(() => download(subject))}>
          <Download /> Export {subject.kind}
        </button>
        <button className="button wary" onClick={() => askToErase(subject)}>
          <Trash2 /> Erase…
        </button>
      </div>
      <Problem message={error} />
    </>
  );
}

import { Download, Trash2 } from "lucide-react";
import { createContext, use, useState, type ReactNode } from "react";
import type { Subject } from "../../../../model/erasure.js";
import { counted } from "../format.js";
import { useAction } from "../hooks.js";
import { shownId } from "../ids.js";
import { Problem } from "../parts.js";
import { downloadExport } from "./download.js";

/** Opens the erasure dialog, which has to outlive the view of what it erases. */
export const EraseContext = createContext<(subject: Subject) => void>(() => undefined);

interface ActionsProps {
  readonly subject: Subject;
  /** For wherever another id can be on the screen too. */
  readonly showsId?: boolean;
}

export function PrivacyActions({ subject, showsId }: ActionsProps): ReactNode {
  const askToErase = use(EraseContext);
  const { run, isBusy, error } = useAction();
  const [outcome, setOutcome] = useState<string>();
  const name = `${subject.kind} ${shownId(subject.id)}`;
  const download = async (): Promise<void> => {
    setOutcome(undefined);
    const { sessions, missingFiles } = await downloadExport(subject);
    const lack = missingFiles > 0 ? ` It lacks ${counted(missingFiles, "file")}, expired or removed.` : "";
    setOutcome(`Exported ${name}: ${counted(sessions, "session")}.${lack}`);
  };
  return (
    <>
      <div className="buttons privacy-actions">
        <button className="button" aria-busy={isBusy} onClick={() => run(download)}>
          <Download /> <span>Export {showsId ? name : subject.kind}</span>
        </button>
        <button className="button wary" onClick={() => askToErase(subject)}>
          <Trash2 /> <span>{showsId ? `Erase ${name}…` : "Erase…"}</span>
        </button>
      </div>
      {outcome && (
        <p className="muted small" role="status">
          {outcome}
        </p>
      )}
      <Problem message={error} />
    </>
  );
}

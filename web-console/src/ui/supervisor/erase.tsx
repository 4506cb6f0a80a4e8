import { useState, type ReactNode } from "react";
import type { Erasure } from "../../../../model/api.js";
import type { Subject } from "../../../../model/erasure.js";
import { ExplainedError, isOutage, messageOf } from "../../api/errors.js";
import { erase, erasuresOf } from "../../api/privacy.js";
import { Confirm, Dialog } from "../dialog.js";
import { useDesk } from "../hooks.js";
import { shownId } from "../ids.js";
import { ErasureStatus } from "./erasure-status.js";

const CONFIRMATION = "erase";

/** A request can arrive, and the erasure go on, though its answer is lost. */
function explainOutage(error: unknown): never {
  if (!isOutage(error)) throw error;
  throw new ExplainedError(`${messageOf(error)} The erasure may have started. It is safe to erase again.`);
}

/**
 * Gives the records to show. A request that is repeated after a lost answer finds nothing, because
 * the first one erased it all, so then the earlier records are shown too.
 */
async function eraseAndReport(subject: Subject): Promise<readonly Erasure[]> {
  const erasure = await erase(subject).catch(explainOutage);
  if (erasure.itemsErased > 0) return [erasure];
  const all = await erasuresOf(subject).catch(explainOutage);
  return [erasure, ...all.filter((other) => other.erasureId !== erasure.erasureId && other.itemsErased > 0)];
}

export function EraseDialog({ subject, onClose }: { subject: Subject; onClose: () => void }): ReactNode {
  const desk = useDesk();
  const [typed, setTyped] = useState("");
  const [erasures, setErasures] = useState<readonly Erasure[]>();
  const start = async (): Promise<void> => {
    setErasures(await eraseAndReport(subject));
    desk.refresh();
    desk.queue.readSoon();
  };
  const id = (
    <strong>
      <bdi>{shownId(subject.id)}</bdi>
    </strong>
  );

  if (erasures) {
    return (
      <Dialog title="Erasure" onClose={onClose}>
        <div className="stack">
          <p>
            For the {subject.kind} {id}
          </p>
          {erasures.map((erasure) => (
            <ErasureStatus key={erasure.erasureId} started={erasure} />
          ))}
          <p className="muted">
            You can close this at any time. Find the {subject.kind} to see this record again.
          </p>
        </div>
      </Dialog>
    );
  }
  const isLocked = typed.normalize("NFKC").trim().toLowerCase() !== CONFIRMATION;
  return (
    <Confirm
      title={`Erase this ${subject.kind}?`}
      verb="Erase"
      isLocked={isLocked}
      onConfirm={start}
      onClose={onClose}
    >
      <p>
        {subject.kind === "customer" ? "Every session of " : "The session "}
        {id} will be deleted, with all its turns and summaries. This cannot be undone.
      </p>
      <label className="field">
        Type “{CONFIRMATION}” to confirm
        <input value={typed} autoComplete="off" onChange={({ target }) => setTyped(target.value)} />
      </label>
    </Confirm>
  );
}

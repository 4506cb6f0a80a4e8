import { CircleCheck } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import type { Erasure } from "../../../../model/api.js";
import type { Subject } from "../../../../model/erasure.js";
import { messageOf } from "../../api/errors.js";
import { erase, readErasure } from "../../api/privacy.js";
import { Confirm, Dialog } from "../dialog.js";
import { counted, momentOf } from "../format.js";
import { useDesk } from "../hooks.js";
import { Problem } from "../parts.js";

const POLL_MS = 2000;
const CONFIRMATION = "erase";

const PROGRESS = {
  ERASING: "Erasing…",
  VERIFYING: "Erased. Checking that nothing is left…",
  COMPLETE: "Erasure complete",
};

/** Follows an erasure until it is complete. */
export function ErasureStatus({ started }: { started: Erasure }): ReactNode {
  const [erasure, setErasure] = useState(started);
  const [error, setError] = useState<string>();
  const { erasureId, status, sessionsErased, requestedAt } = erasure;

  useEffect(() => {
    if (status === "COMPLETE") return undefined;
    const poll = async (): Promise<void> => {
      const latest = await readErasure(erasureId);
      setError(undefined);
      if (latest) setErasure(latest);
    };
    const timer = setInterval(
      () => void poll().catch((thrown: unknown) => setError(messageOf(thrown))),
      POLL_MS,
    );
    return () => clearInterval(timer);
  }, [erasureId, status]);

  return (
    <div className="erasure" role="status">
      {status === "COMPLETE" ? <CircleCheck /> : <span className="spinner" />}
      <div className="grow">
        <strong>{PROGRESS[status]}</strong>
        <p className="muted small">
          {counted(sessionsErased, "session")}, requested {momentOf(requestedAt)}
        </p>
        <code className="muted">{erasureId}</code>
        <Problem message={error} />
      </div>
    </div>
  );
}

export function EraseDialog({ subject, onClose }: { subject: Subject; onClose: () => void }): ReactNode {
  const desk = useDesk();
  const [typed, setTyped] = useState("");
  const [erasure, setErasure] = useState<Erasure>();
  const start = async (): Promise<void> => {
    setErasure(await erase(subject));
    desk.refresh();
    desk.queue.readSoon();
  };

  if (erasure) {
    return (
      <Dialog title="Erasure" onClose={onClose}>
        <div className="stack">
          <ErasureStatus started={erasure} />
          <p className="muted">You can close this at any time. Keep the id as a record.</p>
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
        <strong>{subject.id}</strong> will be deleted, with all its turns and summaries. This cannot be
        undone.
      </p>
      <label className="field">
        Type “{CONFIRMATION}” to confirm
        <input value={typed} autoComplete="off" onChange={({ target }) => setTyped(target.value)} />
      </label>
    </Confirm>
  );
}

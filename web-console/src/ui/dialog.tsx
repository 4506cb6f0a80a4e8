import { X } from "lucide-react";
import { useEffect, useId, useRef, type ReactNode } from "react";
import { useAction } from "./hooks.js";
import { IconButton, Problem } from "./parts.js";

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.focus();
    // The browser gives the focus back only if the dialog closes before it leaves the page.
    return () => opener?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onClose={(event) => {
        if (event.target === event.currentTarget) onClose();
      }}
    >
      <div className="dialog-title">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

interface ConfirmProps extends DialogProps {
  /** The label of the button that does it. */
  readonly verb: string;
  readonly onConfirm: () => Promise<unknown>;
  readonly isLocked?: boolean;
}

export function Confirm({ verb, onConfirm, isLocked, children, ...dialog }: ConfirmProps): ReactNode {
  const { run, isBusy, error } = useAction();
  return (
    <Dialog {...dialog}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          run(onConfirm);
        }}
      >
        {children}
        <Problem message={error} />
        <div className="buttons end">
          <button type="button" className="button" onClick={dialog.onClose}>
            Cancel
          </button>
          <button className="button danger" disabled={isLocked} aria-busy={isBusy}>
            {verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

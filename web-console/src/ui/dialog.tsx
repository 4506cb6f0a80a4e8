import { X } from "lucide-react";
import { useEffect, useId, useRef, type ReactNode } from "react";
import { useAction } from "./hooks.js";
import { IconButton, Problem } from "./parts.js";

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** While `isBusy`, nothing closes it, so that the outcome of what it sent is seen. */
export function Dialog({ title, onClose, isBusy, children }: DialogProps & { isBusy?: boolean }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const region = opener?.closest<HTMLElement>("[tabindex]");
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input:not([type=checkbox], .optional)")?.focus();
    // The browser gives the focus back only if the dialog closes before it leaves the page.
    // A Redact button goes with its text, and then the region around it gets the focus.
    return () => {
      const isFocusLost = document.activeElement === document.body;
      if (isFocusLost) (opener?.isConnected ? opener : region)?.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onCancel={(event) => {
        if (isBusy) event.preventDefault();
      }}
      onClose={(event) => {
        if (event.target !== event.currentTarget) return;
        // A second Escape closes a dialog that refused the first.
        if (isBusy) event.currentTarget.showModal();
        else onClose();
      }}
    >
      <div className="dialog-title">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label="Close" disabled={isBusy} onClick={onClose} />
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
  readonly tone?: "danger" | "primary";
}

export function Confirm({
  verb,
  onConfirm,
  isLocked,
  tone = "danger",
  children,
  ...dialog
}: ConfirmProps): ReactNode {
  const { run, isBusy, error } = useAction();
  return (
    <Dialog {...dialog} isBusy={isBusy}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          run(onConfirm);
        }}
      >
        {children}
        <div className="stack dialog-foot">
          <Problem message={error} />
          <div className="buttons end">
            <p className="grow muted small" role="status">
              {isBusy && "Sent. It can no longer be cancelled."}
            </p>
            <button type="button" className="button" disabled={isBusy} onClick={dialog.onClose}>
              Cancel
            </button>
            <button className={`button ${tone}`} disabled={isLocked} aria-busy={isBusy}>
              {verb}
            </button>
          </div>
        </div>
      </form>
    </Dialog>
  );
}

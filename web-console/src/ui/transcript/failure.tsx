import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { DiscardButton } from "../discard.js";

interface FailureProps {
  /** Called after either button, which is about to go and would take the focus with it. */
  readonly refocus: () => void;
  readonly why: string;
  readonly onRetry?: () => void;
  readonly discardLabel?: string;
  readonly onDiscard: () => void;
}

/** Under a reply or a note that is stuck. */
export function Failure({
  why,
  onRetry,
  discardLabel = "Discard",
  onDiscard,
  refocus,
}: FailureProps): ReactNode {
  const thenRefocus = (action: () => void) => (): void => {
    action();
    refocus();
  };
  return (
    <p className="failure" role="alert">
      <CircleAlert />
      <span>{why}</span>
      {onRetry && (
        <button className="link" onClick={thenRefocus(onRetry)}>
          Retry
        </button>
      )}
      <DiscardButton className="link" onClick={thenRefocus(onDiscard)}>
        {discardLabel}
      </DiscardButton>
    </p>
  );
}

import { Trash2, X } from "lucide-react";
import { useEffect, useState, type ComponentProps, type ReactNode } from "react";
import { counted } from "./format.js";
import { useDesk, useStore } from "./hooks.js";
import { IconButton } from "./parts.js";

/** Longer than a click that was already on its way to something else. */
const LOCKED_MS = 800;

/** For a button that appears unasked, and so may appear under the pointer. It is disabled at first. */
export function DiscardButton(props: ComponentProps<"button">): ReactNode {
  const [isLocked, setLocked] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setLocked(false), LOCKED_MS);
    return () => clearTimeout(timer);
  }, []);
  return <button {...props} disabled={isLocked} />;
}

/** It shows neither the text nor a name, since the session may be erased meanwhile. */
export function UndoNotice(): ReactNode {
  const { discards } = useDesk().drafts;
  const { length } = useStore(discards).held;
  return (
    <div role="status">
      {length > 0 && (
        <p className="notice undo">
          <Trash2 />
          <span className="clip">{length === 1 ? "Draft" : counted(length, "draft")} deleted</span>
          <button className="link" onClick={() => discards.undo()}>
            Undo
          </button>
          <IconButton icon={X} label="Hide this notice" onClick={() => discards.forget()} />
        </p>
      )}
    </div>
  );
}

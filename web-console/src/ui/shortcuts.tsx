// No shortcut is a key that types anything, on any layout. The focus can leave a text box in the middle
// of a sentence, and the rest of the sentence must not act. Alt with a letter types "ç" or "ć" on a Mac.

import { useEffect, type ReactNode } from "react";
import type { Desk } from "../state/desk.js";
import { Dialog } from "./dialog.js";
import { useDesk } from "./hooks.js";

/** For `aria-keyshortcuts`. */
export const KEYS = {
  write: "Alt+Enter",
  find: "Control+K Meta+K",
  list: "Control+/ Meta+/",
};

const STEPS: Partial<Record<string, number>> = { "Alt+ArrowDown": 1, "Alt+ArrowUp": -1 };

const SHORTCUTS = [
  ["Alt ↓", "Next conversation"],
  ["Alt ↑", "Previous conversation"],
  ["Alt Enter", "Claim, or go to the reply"],
  ["Enter", "Send"],
  ["Shift Enter", "New line"],
  ["/", "Canned replies, in an empty reply"],
  ["Esc", "Leave the reply"],
  ["Ctrl K", "Find a customer (supervisors)"],
  ["Ctrl /", "This list"],
] as const;

/** Goes round at either end: if the key did nothing, the next words would go to the customer who is still open. */
function step(desk: Desk, by: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>("a.row")];
  const current = rows.findIndex((row) => row.ariaCurrent === "true");
  const row = rows.at(current < 0 ? 0 : (current + by) % rows.length);
  if (!row?.dataset.sessionId) return;
  row.focus();
  desk.open(row.dataset.sessionId);
  desk.state.open?.wantFocus(desk.held.some(({ sessionId }) => sessionId === row.dataset.sessionId));
}

/** Leaves Shift out, since some layouts need it for a slash. */
function chordOf({ ctrlKey, altKey, metaKey, key }: KeyboardEvent): string {
  return [ctrlKey && "Control", altKey && "Alt", metaKey && "Meta", key].filter(Boolean).join("+");
}

function onKeyDown(desk: Desk, event: KeyboardEvent): void {
  if (event.isComposing || document.querySelector("dialog")) return;
  const chord = chordOf(event);
  const by = STEPS[chord];
  const control = document.querySelector<HTMLElement>(`[aria-keyshortcuts~="${CSS.escape(chord)}" i]`);
  // With nothing to claim yet, Alt+Enter would download the row that has the focus.
  if (by || control || chord === KEYS.write) event.preventDefault();
  if (by) step(desk, by);
  // A button does not take the focus, so that its dialog gives it back to the box that the agent was typing in.
  if (control?.matches("textarea")) control.focus();
  else control?.click();
}

/** A key works the control that names it in `aria-keyshortcuts`, and so only while that is on offer. */
export function useShortcuts(): void {
  const desk = useDesk();
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(desk, event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [desk]);
}

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="shortcuts">
        {SHORTCUTS.map(([keys, effect]) => (
          <div key={keys}>
            <dt>{effect}</dt>
            <dd>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
      <p className="muted small">On a Mac, Alt is Option, and ⌘ works for Ctrl.</p>
    </Dialog>
  );
}

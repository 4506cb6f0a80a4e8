import { useEffect, type ReactNode } from "react";
import { Dialog } from "./dialog.js";

const SHORTCUTS = [
  ["J", "Next conversation"],
  ["K", "Previous conversation"],
  ["C", "Claim"],
  ["R", "Write a reply"],
  ["Enter", "Send"],
  ["Shift Enter", "New line"],
  ["/", "Canned replies, in an empty reply"],
  ["Esc", "Leave the reply"],
  ["F", "Find a customer (supervisors)"],
  ["?", "This list"],
] as const;

function step(by: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>("a.row")];
  const current = rows.findIndex((row) => row.ariaCurrent === "true");
  const row = rows[current < 0 ? 0 : current + by];
  row?.focus();
  row?.click();
}

function onKeyDown(event: KeyboardEvent): void {
  const isTyping = (event.target as Element).matches("input, textarea");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
  const key = event.key.toLowerCase();
  if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  const control = document.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key)}" i]`);
  if (!control) return;
  event.preventDefault();
  control.focus();
  control.click();
}

/** A key works the control that names it in `aria-keyshortcuts`, and so only while that is on offer. */
export function useShortcuts(): void {
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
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
    </Dialog>
  );
}

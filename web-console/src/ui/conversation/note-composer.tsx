import { Lock } from "lucide-react";
import { useState, type KeyboardEvent, type ReactNode } from "react";
import { MAX_NOTE_LENGTH } from "../../../../model/limits.js";
import type { Conversation } from "../../state/conversation.js";
import { hasWords } from "../../state/draft-storage.js";
import { counted } from "../format.js";
import { useStore } from "../hooks.js";
import { KeptActions, KeptHead } from "../kept-text.js";
import { Problem } from "../parts.js";
import { KEYS } from "../shortcuts.js";
import { isForTheBox, isFreshPress, keepFocus, useTextBox } from "./text-box.js";

/** The note box. Like the reply box, it keeps the focus and stops saving when the session ends. */
export function NoteComposer({ conversation }: { conversation: Conversation }): ReactNode {
  const state = useStore(conversation);
  const { overview, ending } = useStore(conversation.live);
  const { input, attach } = useTextBox(conversation);
  const [isInUse, setInUse] = useState(false);
  if (ending ? ending === "erased" || !(isInUse || hasWords(state, "note")) : !overview) return null;

  const text = state.noteDraft.trim();
  const excess = text.length - MAX_NOTE_LENGTH;
  const canAdd = text !== "" && excess <= 0;

  function add(): void {
    if (canAdd) conversation.noteOutbox.post(text);
    input.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!isForTheBox(event)) return;
    if (event.key === "Escape") input.current?.blur();
    if (event.key !== "Enter" || event.shiftKey || ending) return;
    event.preventDefault();
    if (isFreshPress(event)) add();
  }

  return (
    <div className={ending ? "composer kept" : "composer private"} onMouseDown={keepFocus}>
      {ending && <KeptHead conversation={conversation} box="note" />}
      <textarea
        ref={attach}
        aria-label={ending ? "Unsaved note" : "Private note"}
        aria-keyshortcuts={ending ? undefined : KEYS.write}
        placeholder={ending ? "Nothing typed here is saved." : "Write a note for the team…"}
        dir="auto"
        rows={2}
        value={state.noteDraft}
        onChange={({ target }) => conversation.edit({ noteDraft: target.value })}
        onKeyDown={onKeyDown}
        onFocus={() => setInUse(true)}
      />
      {ending ? (
        <KeptActions conversation={conversation} box="note" onDiscard={() => setInUse(false)} />
      ) : (
        <>
          {excess > 0 && <Problem message={`This note is ${counted(excess, "character")} too long.`} />}
          <div className="buttons">
            <Lock />
            <span className="grow small">The customer and the bot never see this.</span>
            <button className="button" disabled={!canAdd} onClick={add}>
              Add note
            </button>
          </div>
        </>
      )}
    </div>
  );
}

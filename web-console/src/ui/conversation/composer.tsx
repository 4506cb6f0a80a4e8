import { MessageSquareText, SendHorizontal } from "lucide-react";
import { useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import type { CannedReply } from "../../../../model/console.js";
import { MAX_TURN_LENGTH } from "../../../../model/limits.js";
import type { Conversation } from "../../state/conversation.js";
import { counted } from "../format.js";
import { useDesk, useStore } from "../hooks.js";
import { Problem } from "../parts.js";
import { CANNED_LIST_ID, CannedList, cannedMatches, cannedOptionId } from "./canned.js";

/** Safari ends a composition before the Enter that confirms it, and marks that Enter with this code. */
const IME_KEY_CODE = 229;

function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Safari gives no other sign
  return nativeEvent.isComposing || nativeEvent.keyCode === IME_KEY_CODE;
}

interface ComposerProps {
  readonly conversation: Conversation;
  readonly autoFocus: boolean;
}

export function Composer({ conversation, autoFocus }: ComposerProps): ReactNode {
  const { cannedReplies } = useDesk();
  const { draft } = useStore(conversation);
  const input = useRef<HTMLTextAreaElement>(null);
  const [isBrowsing, setBrowsing] = useState(false);
  const [cursor, setCursor] = useState(0);

  const offered = isBrowsing ? cannedReplies : cannedMatches(cannedReplies, draft);
  const excess = draft.trim().length - MAX_TURN_LENGTH;
  const canSend = draft.trim() !== "" && excess <= 0;

  function edit(text: string): void {
    conversation.setDraft(text);
    setBrowsing(false);
    setCursor(0);
  }

  function pick({ text }: CannedReply): void {
    edit(isBrowsing && draft.trim() !== "" ? `${draft.trimEnd()} ${text}` : text);
  }

  function send(): void {
    if (canSend) conversation.sendDraft();
    input.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const active = offered[cursor];
    if (event.key === "Enter" && !event.shiftKey) {
      if (active) pick(active);
      else send();
    } else if (active && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      setCursor((cursor + (event.key === "ArrowDown" ? 1 : offered.length - 1)) % offered.length);
    } else if (event.key === "Escape") {
      if (active) edit(isBrowsing ? draft : "");
      else input.current?.blur();
    } else return;
    event.preventDefault();
  }

  return (
    <div className="composer">
      {offered.length > 0 && <CannedList replies={offered} active={cursor} onPick={pick} />}
      <textarea
        ref={input}
        aria-label="Reply"
        aria-keyshortcuts="r"
        aria-controls={offered.length > 0 ? CANNED_LIST_ID : undefined}
        aria-activedescendant={offered.length > 0 ? cannedOptionId(cursor) : undefined}
        placeholder="Write a reply…"
        dir="auto"
        rows={2}
        autoFocus={autoFocus}
        value={draft}
        onChange={({ target }) => edit(target.value)}
        onKeyDown={onKeyDown}
        onBlur={() => setBrowsing(false)}
      />
      {excess > 0 && <Problem message={`This reply is ${counted(excess, "character")} too long.`} />}
      <div className="buttons">
        {cannedReplies.length > 0 && (
          <button
            className="button quiet"
            onClick={() => {
              input.current?.focus();
              setBrowsing(true);
            }}
          >
            <MessageSquareText /> Canned replies <kbd aria-hidden>/</kbd>
          </button>
        )}
        <span className="grow" />
        <span className="hint muted small">Enter sends. Shift+Enter starts a line.</span>
        <button className="button primary" disabled={!canSend} onClick={send}>
          Send <SendHorizontal />
        </button>
      </div>
    </div>
  );
}

import { MessageSquareText, SendHorizontal } from "lucide-react";
import { useState, type KeyboardEvent, type ReactNode } from "react";
import type { CannedReply } from "../../../../model/console.js";
import { MAX_TURN_LENGTH } from "../../../../model/limits.js";
import type { Conversation } from "../../state/conversation.js";
import { hasWords } from "../../state/draft-storage.js";
import { counted } from "../format.js";
import { useDesk, useStore } from "../hooks.js";
import { KeptActions, KeptHead } from "../kept-text.js";
import { Problem } from "../parts.js";
import { KEYS } from "../shortcuts.js";
import { AttachButton, Attached } from "./attach.js";
import { CANNED_LIST_ID, CannedList, cannedMatches, cannedOptionId, isCannedSearch } from "./canned.js";
import { isForTheBox, isFreshPress, keepFocus, useTextBox } from "./text-box.js";

const NO_MATCH = "No canned reply matches. To send this as it is, put a space before the slash.";

/**
 * The reply box. When the conversation ends or is taken over, the same box keeps the focus and
 * stops sending, so that the rest of a sentence joins its beginning.
 */
export function Composer({ conversation }: { conversation: Conversation }): ReactNode {
  const { cannedReplies } = useDesk();
  const state = useStore(conversation);
  const { overview } = useStore(conversation.live);
  const { attaching } = conversation;
  const { reading } = useStore(attaching);
  const { input, attach } = useTextBox(conversation);
  const [isInUse, setInUse] = useState(false);
  const [isBrowsing, setBrowsing] = useState(false);
  const [cursor, setCursor] = useState(0);

  const { parting } = conversation;
  if (parting ? parting.cause === "erased" || !(isInUse || hasWords(state, "reply")) : !overview) return null;

  const { draft, files } = state;
  const matches = isBrowsing ? cannedReplies : cannedMatches(cannedReplies, draft);
  const offered = parting ? [] : matches;
  const excess = draft.trim().length - MAX_TURN_LENGTH;
  const isEmpty = draft.trim() === "" && files.length === 0;
  const canSend = !isEmpty && reading === 0 && excess <= 0 && !isCannedSearch(draft);

  function edit(text: string): void {
    conversation.edit({ draft: text });
    setBrowsing(false);
    setCursor(0);
  }

  function pick({ text }: CannedReply): void {
    edit(isBrowsing && draft.trim() !== "" ? `${draft.trimEnd()} ${text}` : text);
  }

  function send(): void {
    input.current?.focus();
    if (!canSend) return;
    conversation.outbox.post(draft.trim(), files);
    attaching.dismiss();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!isForTheBox(event)) return;
    const active = offered[cursor];
    if (event.key === "Enter" && !event.shiftKey && !parting) {
      if (active) pick(active);
      else if (isFreshPress(event)) send();
    } else if (active && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      setCursor((cursor + (event.key === "ArrowDown" ? 1 : offered.length - 1)) % offered.length);
    } else if (event.key === "Escape") {
      if (active) edit(isBrowsing ? draft : "");
      else input.current?.blur();
    } else return;
    event.preventDefault();
  }

  return (
    <div className={parting ? "composer kept" : "composer"} onMouseDown={keepFocus}>
      {parting && <KeptHead conversation={conversation} box="reply" />}
      {offered.length > 0 && <CannedList replies={offered} active={cursor} onPick={pick} />}
      <textarea
        ref={attach}
        aria-label={parting ? "Unsent text" : "Reply"}
        aria-keyshortcuts={parting ? undefined : KEYS.write}
        aria-controls={offered.length > 0 ? CANNED_LIST_ID : undefined}
        aria-activedescendant={offered.length > 0 ? cannedOptionId(cursor) : undefined}
        placeholder={parting ? "Nothing typed here is sent." : "Write a reply…"}
        dir="auto"
        rows={2}
        value={draft}
        onChange={({ target }) => edit(target.value)}
        onKeyDown={onKeyDown}
        onFocus={() => setInUse(true)}
        onBlur={() => setBrowsing(false)}
      />
      {parting ? (
        <KeptActions conversation={conversation} box="reply" onDiscard={() => setInUse(false)} />
      ) : (
        <>
          <Attached conversation={conversation} onRemoved={() => input.current?.focus()} />
          {excess > 0 && <Problem message={`This reply is ${counted(excess, "character")} too long.`} />}
          {isCannedSearch(draft) && offered.length === 0 && <Problem message={NO_MATCH} />}
          <div className="buttons">
            <AttachButton attaching={attaching} onChosen={() => input.current?.focus()} />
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
            <span className="hint muted small">
              {state.isClaiming ? "Claiming…" : "Enter sends. Shift+Enter starts a line."}
            </span>
            <button className="button primary" disabled={!canSend} onClick={send}>
              Send <SendHorizontal />
            </button>
          </div>
        </>
      )}
    </div>
  );
}

// Text that an agent wrote and has not sent. Replies and notes are kept apart, so that no copy holds both.

import { Check, Copy, MessageSquareOff } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ExplainedError } from "../api/errors.js";
import type { Conversation } from "../state/conversation.js";
import { filesIn, hasWords, wordsIn, type Box } from "../state/draft-storage.js";
import type { Parting } from "../state/parting.js";
import { DiscardButton } from "./discard.js";
import { DraftFileList } from "./files/chip.js";
import { addresseeName } from "./ids.js";
import { useAction, useStore } from "./hooks.js";
import { OUTCOMES } from "./outcomes.js";
import { Problem } from "./parts.js";

export interface KeptProps {
  readonly conversation: Conversation;
  readonly box: Box;
}

function partingText(name: string, parting: Parting): string {
  const subject = `The conversation with ${name}`;
  if (parting.cause === "taken") {
    return `${subject} was ${parting.isTransfer ? "transferred to" : "taken over by"} ${parting.by ?? "another agent"}`;
  }
  if (parting.cause === "waiting") return `${name} is waiting in the queue`;
  if (parting.cause !== "closed") return `${subject} has expired`;
  if (parting.outcome === "ABANDONED") return `${name} left the conversation`;
  return `${subject} ${parting.outcome ? OUTCOMES[parting.outcome].happened : "was closed"}`;
}

export function KeptHeading({ children }: { children: string }): ReactNode {
  return (
    <p className="kept-heading" role="alert">
      <MessageSquareOff /> <strong>{children}</strong>
    </p>
  );
}

export function KeptText({ text }: { text: string }): ReactNode {
  return (
    <p className="kept-text" dir="auto" tabIndex={0}>
      {text}
    </p>
  );
}

/** Says whose text this is and what happened, and shows what had left the box without being stored. */
export function KeptHead({ conversation, box }: KeptProps): ReactNode {
  const state = useStore(conversation);
  const { ending } = useStore(conversation.live);
  const { sessionId, parting } = conversation;
  if (!parting) return null;
  const name = addresseeName({ sessionId, addressee: state.addressee });
  return (
    <>
      <KeptHeading>
        {box === "note" && !ending ? `Your note on ${name} is not finished` : partingText(name, parting)}
      </KeptHeading>
      {wordsIn(state, box)
        .posted.filter(Boolean)
        .map((text, position) => (
          <KeptText key={position} text={text} />
        ))}
    </>
  );
}

export function KeptActions({
  conversation,
  box,
  onDiscard,
}: KeptProps & { onDiscard?: () => void }): ReactNode {
  const state = useStore(conversation);
  const { posted, typed } = wordsIn(state, box);
  const isEmpty = !hasWords(state, box);
  const { run, error } = useAction();
  const [copied, setCopied] = useState<string>();
  const text = [...posted, typed.trim()].filter(Boolean).join("\n\n");
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text).catch(() => {
      throw new ExplainedError("The browser did not allow that. Select the text and copy it.");
    });
    setCopied(text);
  };
  const discard = (): void => {
    conversation.discard(box);
    onDiscard?.();
  };
  return (
    <>
      {box === "reply" && <DraftFileList files={filesIn(state)} />}
      <Problem message={error} />
      <div className="buttons end">
        <span className="grow muted small">{!isEmpty && (box === "note" ? "Private note" : "Not sent")}</span>
        <DiscardButton className="button" onClick={discard}>
          {isEmpty ? "Dismiss" : "Discard"}
        </DiscardButton>
        {/* This takes the place of Send, so it must be harmless. */}
        <button className="button copy" disabled={!text} onClick={() => run(copy)}>
          {copied === text ? <Check /> : <Copy />} {copied === text ? "Copied" : "Copy"}
        </button>
      </div>
    </>
  );
}

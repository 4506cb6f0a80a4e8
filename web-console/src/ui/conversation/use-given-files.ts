import { useEffect, useEffectEvent } from "react";
import type { Conversation } from "../../state/conversation.js";
import { useStateWhile } from "../hooks.js";

/** A file that was meant for the team must never slip into the reply. */
function whyNotTaken({ state, parting, live }: Conversation): string | undefined {
  if (state.box === "note")
    return "A private note cannot hold a file. To send it to the customer, choose Reply.";
  return parting || !live.state.overview
    ? "Only the agent who holds a conversation can attach a file."
    : undefined;
}

/** A spreadsheet copies cells as text and as a picture of them, and the text is what was meant. */
const isCopiedText = ({ types }: DataTransfer): boolean =>
  types.includes("text/plain") && types.includes("text/html");

/** Attaches the files that are pasted or dropped anywhere in the console. Gives the reason when it cannot. */
export function useGivenFiles(conversation: Conversation): string | undefined {
  const refusal = whyNotTaken(conversation);
  const [shown, show] = useStateWhile<string>(refusal ?? "");
  const take = useEffectEvent((event: Event, data: DataTransfer | null) => {
    const isOurs = (event.target as Element).matches("body, .app *") && !document.querySelector("dialog");
    if (!data?.files.length || !isOurs) return;
    event.preventDefault();
    show(refusal);
    if (refusal) return;
    conversation.attaching.add([...data.files]);
    conversation.wantFocus(true);
  });

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const onPaste = (event: ClipboardEvent): void => {
      if (event.clipboardData && !isCopiedText(event.clipboardData)) take(event, event.clipboardData);
    };
    // Without this there is no drop, and the browser opens the file instead.
    const onDragOver = (event: DragEvent): void => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    };
    addEventListener("paste", onPaste, options);
    addEventListener("dragover", onDragOver, options);
    addEventListener("drop", (event) => take(event, event.dataTransfer), options);
    return () => listening.abort();
  }, []);
  return shown;
}

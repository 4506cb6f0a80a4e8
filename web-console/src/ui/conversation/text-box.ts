// What the reply box and the note box have in common.

import {
  useCallback,
  useLayoutEffect,
  useRef,
  type KeyboardEvent,
  type MouseEvent,
  type RefObject,
} from "react";
import type { Conversation } from "../../state/conversation.js";

/** Safari ends a composition before the Enter that confirms it, and marks that Enter with this code. */
const IME_KEY_CODE = 229;

/** False for a key that belongs to an input method, or to a shortcut. */
export function isForTheBox({ nativeEvent, altKey }: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Safari gives no other sign
  return !altKey && !nativeEvent.isComposing && nativeEvent.keyCode !== IME_KEY_CODE;
}

/** The key that led to the box may still be down, and must not send a draft from before. */
export function isFreshPress({ repeat }: KeyboardEvent): boolean {
  return !repeat;
}

/** A press on the frame around a box, or on its disabled button, leaves the focus in the box. */
export function keepFocus(event: MouseEvent): void {
  if ((event.target as Element).matches(".composer, .composer > .buttons, .composer > .buttons > span")) {
    event.preventDefault();
  }
}

interface TextBox {
  readonly input: RefObject<HTMLTextAreaElement | null>;
  readonly attach: (box: HTMLTextAreaElement | null) => void;
}

/** Starts the caret at the end, and takes the focus when the conversation wants it. */
export function useTextBox(conversation: Conversation): TextBox {
  const input = useRef<HTMLTextAreaElement>(null);
  const attach = useCallback((box: HTMLTextAreaElement | null) => {
    input.current = box;
    box?.setSelectionRange(box.value.length, box.value.length);
  }, []);
  useLayoutEffect(() => {
    if (!conversation.state.wantsFocus || !input.current) return;
    input.current.focus();
    // It fails while a dialog is open.
    if (document.activeElement === input.current) conversation.wantFocus(false);
  });
  return { input, attach };
}

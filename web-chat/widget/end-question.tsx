import { type ReactNode, useEffect, useRef } from "react";
import { useWidget } from "./context.js";

/**
 * Asks before a guest's chat ends. It opens below the button that asked, with the focus on the safe
 * answer, so that neither a double click nor a second Enter can end the chat.
 */
export function EndQuestion({ onDone }: { onDone: () => void }): ReactNode {
  const { chat, words, complain, keepFocus } = useWidget();
  const cancel = useRef<HTMLButtonElement>(null);
  useEffect(() => cancel.current?.focus(), []);
  const done = (): void => {
    keepFocus();
    onDone();
  };

  return (
    <div className="standing ending" role="group" aria-labelledby="end-question">
      <p id="end-question">{words.endQuestion}</p>
      <button className="quiet" onClick={() => void chat.end().then(done, complain)}>
        {words.endConfirm}
      </button>
      <button ref={cancel} className="quiet" onClick={done}>
        {words.endCancel}
      </button>
    </div>
  );
}

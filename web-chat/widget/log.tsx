import { ArrowDown } from "lucide-react";
import { type ReactNode, type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";
import type { ChatMessage, ChatState } from "../browser/index.js";
import { useWidget } from "./context.js";
import { Message } from "./message.js";

/** So near to the end, the customer counts as reading it. */
const NEAR_END_PX = 40;

interface LogProps {
  readonly state: ChatState;
  readonly greeting: string;
  readonly scroller: RefObject<HTMLDivElement | null>;
}

function isSameSpeaker(one: ChatMessage | undefined, another: ChatMessage | undefined): boolean {
  return one?.from === another?.from && one?.author === another?.author;
}

/** The messages. It keeps the newest in view, unless the customer has scrolled back. */
export function Log({ state, greeting, scroller }: LogProps): ReactNode {
  const { words, keepFocus } = useWidget();
  const { messages, isThinking, connection } = state;
  const position = useRef({ follows: true, top: 0 });
  const [isAway, setAway] = useState(false);

  const toEnd = useCallback(() => {
    position.current.follows = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [scroller]);

  function onScroll(): void {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    // Only a move upwards leaves the end. The end itself moves on while a reply streams.
    const follows = isAtEnd || (position.current.follows && scrollTop >= position.current.top);
    position.current = { follows, top: scrollTop };
    setAway(!follows);
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => position.current.follows && toEnd());
    for (const element of [scroller.current, scroller.current?.firstElementChild])
      if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [scroller, toEnd]);

  const justSent = messages.findLast((message) => message.state === "sending")?.id;
  useLayoutEffect(() => {
    if (justSent) toEnd();
  }, [justSent, toEnd]);

  return (
    <div className="log-frame">
      <div
        ref={scroller}
        className="log"
        role="log"
        aria-label={words.conversation}
        aria-busy={connection === "loading"}
        tabIndex={0}
        onScroll={onScroll}
      >
        <div className="messages">
          {greeting && <p className="greeting">{greeting}</p>}
          {messages.map((message, index) => (
            <Message
              key={message.id}
              message={message}
              isFirst={!isSameSpeaker(message, messages[index - 1])}
            />
          ))}
          {isThinking && (
            <div className="thinking" role="img" aria-label={words.thinking}>
              <span />
              <span />
              <span />
            </div>
          )}
        </div>
      </div>
      {isAway && (
        <button
          className="latest"
          aria-label={words.latest}
          onClick={() => {
            keepFocus();
            toEnd();
          }}
        >
          <ArrowDown />
        </button>
      )}
    </div>
  );
}

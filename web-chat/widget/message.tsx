import { ThumbsDown, ThumbsUp } from "lucide-react";
import type { ReactNode } from "react";
import type { ChatMessage } from "../browser/index.js";
import { splitAtAddresses } from "../markdown/bare-links.js";
import { BotBubble } from "../markdown/bot-bubble.js";
import { Attachment } from "./attachment.js";
import { useWidget } from "./context.js";

function Votes({ message }: { message: ChatMessage }): ReactNode {
  const { chat, words, complain } = useWidget();
  return (
    <div className="votes">
      {(["up", "down"] as const).map((vote) => (
        <button
          key={vote}
          className="icon"
          aria-label={vote === "up" ? words.helpful : words.unhelpful}
          aria-pressed={message.vote === vote}
          onClick={() => void chat.vote(message.id, message.vote === vote ? null : vote).catch(complain)}
        >
          {vote === "up" ? <ThumbsUp /> : <ThumbsDown />}
        </button>
      ))}
    </div>
  );
}

function Failure({ message: { id, state } }: { message: ChatMessage }): ReactNode {
  const { chat, words, keepFocus } = useWidget();
  if (state === "blocked") return <p className="failure">{words.blocked}</p>;
  if (state !== "unsent" && state !== "unanswered" && state !== "refused") return null;
  const pressing = (action: (messageId: string) => void) => () => {
    keepFocus();
    action(id);
  };
  return (
    <p className="failure">
      {words[state]}
      {state !== "refused" && <button onClick={pressing(chat.retry)}>{words.retry}</button>}
      {state !== "unanswered" && <button onClick={pressing(chat.discard)}>{words.discard}</button>}
    </p>
  );
}

/** An agent writes plain text, and often sends the customer to a page. */
function withLinks(text: string): ReactNode {
  return splitAtAddresses(text).map((piece, at) =>
    at % 2 === 0 ? (
      piece
    ) : (
      <a key={at} href={piece} target="_blank" rel="noreferrer">
        {piece}
      </a>
    ),
  );
}

function Text({ message: { from, text, state } }: { message: ChatMessage }): ReactNode {
  const { words } = useWidget();
  if (state === "redacted") return <div className="bubble removed">{words.redacted}</div>;
  if (!text) return null;
  if (from === "bot") return <BotBubble text={text} imageWord={words.image} />;
  return (
    <div className="bubble" dir="auto">
      {from === "agent" ? withLinks(text) : text}
    </div>
  );
}

function timeOf(createdAt: string, language: string): string {
  const date = new Date(createdAt);
  const day =
    date.toDateString() === new Date().toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString(language, { ...day, hour: "numeric", minute: "2-digit" });
}

/** `isFirst` marks the first of a run of messages from one speaker. */
export function Message({ message, isFirst }: { message: ChatMessage; isFirst: boolean }): ReactNode {
  const { words } = useWidget();
  const { id, from, author, files, state, createdAt } = message;
  return (
    <div className="message" data-from={from} data-state={state} aria-busy={state === "streaming"}>
      {isFirst && (
        <p className="speaker">
          <b>{from === "customer" ? words.you : (author ?? words[from])}</b>{" "}
          <time dateTime={createdAt}>{timeOf(createdAt, words.lang)}</time>
        </p>
      )}
      {files.map((file, index) => (
        <Attachment key={index} messageId={id} file={file} />
      ))}
      <Text message={message} />
      {state === "partial" && <p className="speaker">{words.partial}</p>}
      {from === "bot" && state === "sent" && <Votes message={message} />}
      <Failure message={message} />
    </div>
  );
}

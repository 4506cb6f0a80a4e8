import { Bot, Check, ChevronRight, EyeOff, Headset, Settings, User, Wrench } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Turn } from "../../../../model/api.js";
import { BotBubble } from "../../../../web-chat/markdown/bot-bubble.js";
import { AttachmentView } from "../files/attachment.js";
import { indented, momentOf, timeOf } from "../format.js";
import { RedactButton } from "../supervisor/redact-button.js";
import { isUnsent, TurnMarks } from "./marks.js";
import { TurnUsage } from "./usage.js";

export const ROLES = {
  USER: { label: "Customer", Icon: User },
  ASSISTANT: { label: "Bot", Icon: Bot },
  AGENT: { label: "Agent", Icon: Headset },
  TOOL: { label: "Tool", Icon: Wrench },
  SYSTEM: { label: "System", Icon: Settings },
};

/** An approval that release 1.1 stored is known only by its `native`. */
function isDecision({ approval, toolCallId, native }: Turn): boolean {
  return approval === true || toolCallId === null || String(native).includes('"tool-approval-response"');
}

function Fold({ title, text, isError }: { title: ReactNode; text: string; isError?: boolean }): ReactNode {
  return (
    <details className="fold">
      <summary>
        <ChevronRight className="chevron" />
        <span className="clip">{title}</span>
        {isError && <span className="tag red">Failed</span>}
      </summary>
      <pre>{indented(text) || "(empty)"}</pre>
    </details>
  );
}

function Body({ turn, toolName, hasResult }: Pick<TurnProps, "turn" | "toolName" | "hasResult">): ReactNode {
  const { role, content, toolCalls, attachments, isError, redacted } = turn;
  if (redacted) {
    return (
      <p className="bubble absent">
        <EyeOff /> Redacted
      </p>
    );
  }
  if (role === "SYSTEM") return <Fold title="System message" text={content ?? ""} />;
  if (role === "TOOL" && isDecision(turn))
    return <Fold title="Decision on a tool call" text={content ?? ""} />;
  if (role === "TOOL") {
    const title = <>Result of {toolName ? <code>{toolName}</code> : "a tool"}</>;
    return <Fold title={title} text={content ?? ""} isError={isError ?? false} />;
  }
  return (
    <>
      {content && role === "ASSISTANT" && <BotBubble text={content} />}
      {content && role !== "ASSISTANT" && (
        <p className="bubble" dir="auto">
          {content}
        </p>
      )}
      {!content && !toolCalls?.length && !attachments?.length && (
        <p className="bubble absent">Empty message</p>
      )}
      {toolCalls?.map(({ name, arguments: text }, position) => (
        <Fold
          key={position}
          title={
            <>
              {turn.superseded && !hasResult ? "Asked for" : "Called"} <code>{name}</code>
            </>
          }
          text={text}
        />
      ))}
    </>
  );
}

interface TurnProps {
  readonly sessionId: string;
  readonly turn: Turn;
  /** For a tool's result, the name in its call. */
  readonly toolName?: string;
  /** For a turn with calls, whether any of them has a result. */
  readonly hasResult?: boolean;
  /** An answer that a rewind has removed. It stands out of its id's order, so the reader's place is never held by it. */
  readonly isReplaced?: boolean;
  /** A search or a flag has led to it. */
  readonly isSought?: boolean;
  /** A reply of this agent's whose call has yet to succeed. */
  readonly isUnconfirmed?: boolean;
}

export const TurnView = memo(function TurnView(props: TurnProps): ReactNode {
  const { sessionId, turn, toolName, hasResult, isReplaced, isSought, isUnconfirmed } = props;
  const { responseId, role, author, createdAt, redacted } = turn;
  const { label, Icon } = ROLES[role];
  return (
    <div
      className="turn"
      data-role={role}
      data-turn-id={isReplaced ? undefined : turn.id}
      data-withheld={isUnsent(turn) || undefined}
      aria-current={isSought || undefined}
    >
      <div className="byline">
        <Icon />
        <strong className="clip">{role === "AGENT" || role === "TOOL" ? (author ?? label) : label}</strong>
        {role === "ASSISTANT" && author && <span className="clip">{author}</span>}
        <time dateTime={createdAt} title={momentOf(createdAt)}>
          {timeOf(createdAt)}
        </time>
        {role === "AGENT" && !isUnconfirmed && (
          <span className="delivery">
            <Check /> Sent
          </span>
        )}
        {!redacted && <RedactButton label="Redact" kind="turn" id={turn.id} />}
      </div>
      <Body turn={turn} toolName={toolName} hasResult={hasResult} />
      {!redacted &&
        turn.attachments?.map((file, position) => (
          <AttachmentView key={position} file={file} at={{ sessionId, responseId, id: file.id }} />
        ))}
      <TurnUsage turn={turn} />
      {isReplaced && (
        <p className="turn-mark">
          <span className="tag red">Replaced</span>
          <span>Voted down, then removed by a retry or an edit.</span>
        </p>
      )}
      <TurnMarks turn={isReplaced ? { ...turn, superseded: null } : turn} hasResult={hasResult} />
    </div>
  );
});

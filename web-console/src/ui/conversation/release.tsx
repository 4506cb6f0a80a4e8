import { Bot, Check, Forward, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Handoff, Turn } from "../../../../model/api.js";
import { ExplainedError } from "../../api/errors.js";
import type { Conversation } from "../../state/conversation.js";
import { hasWords } from "../../state/draft-storage.js";
import { isPosting } from "../../state/letting-go.js";
import { messagesAfter } from "../../state/reading.js";
import { Confirm } from "../dialog.js";
import { DraftFileList } from "../files/chip.js";
import { counted } from "../format.js";
import { useDesk, useStateWhile, useStore, type Action } from "../hooks.js";
import { customerName } from "../ids.js";
import { TransferDialog, transferVerb } from "./transfer.js";

const RELEASES = [
  { outcome: "REQUEUE", label: "Requeue", Icon: Undo2 },
  { outcome: "RETURN_TO_BOT", label: "Return to bot", Icon: Bot },
  { outcome: "RESOLVED", label: "Resolve", Icon: Check },
] as const;

/** A release that the agent has asked for, and the last turn that they had read by then. */
type Wish = (typeof RELEASES)[number] & { readonly readThrough: string };

/** The messages that nobody would answer. After a requeue, the next agent does. */
function unreadAt({ outcome, readThrough }: Wish, { live }: Conversation): Turn[] {
  return outcome === "REQUEUE" ? [] : messagesAfter(live, readThrough);
}

/** Changes whenever the handoff moves, even back to the same agent. */
export const standingOf = (handoff: Handoff | null): string =>
  [handoff?.handoffId, handoff?.status, handoff?.claimedAt].join();

function Quote({ text, fate }: { text: string; fate: string }): ReactNode {
  if (text.trim() === "") return null;
  return (
    <>
      <blockquote dir="auto" tabIndex={0}>
        {text}
      </blockquote>
      <p>{fate}</p>
    </>
  );
}

interface ReleaseProps {
  readonly conversation: Conversation;
  readonly handoff: Handoff;
}

function ReleaseDialog(props: ReleaseProps & { wish: Wish; onClose: () => void }): ReactNode {
  const { conversation, handoff, wish, onClose } = props;
  const desk = useDesk();
  const words = useStore(conversation);
  useStore(conversation.live);
  const unread = unreadAt(wish, conversation);
  const name = customerName(handoff);
  const release = async (): Promise<void> => {
    await conversation.live.check();
    if (unreadAt(wish, conversation).length > unread.length) {
      throw new ExplainedError("Another message has just come in. Read it first.");
    }
    await desk.release(conversation, handoff, wish.outcome);
  };
  const texts = unread.map(
    ({ content, attachments }) => content || counted(attachments?.length ?? 0, "file"),
  );
  return (
    <Confirm
      title={
        unread.length > 0
          ? `Leave ${counted(unread.length, "new message")} unanswered?`
          : "Discard your draft?"
      }
      verb={hasWords(words) ? `Discard and ${wish.label.toLowerCase()}` : `${wish.label} anyway`}
      onConfirm={release}
      onClose={onClose}
    >
      <Quote text={texts.join("\n\n")} fate={`${name} wrote this, and you may not have read it.`} />
      <DraftFileList files={words.files} />
      <Quote text={words.draft} fate={`This has not been sent to ${name}.`} />
      <Quote text={words.noteDraft} fate="This note has not been added." />
    </Confirm>
  );
}

/** The ways to let go of a conversation. Each asks first if it would drop a draft or an unread message. */
export function Releases({ conversation, handoff, action }: ReleaseProps & { action: Action }): ReactNode {
  const desk = useDesk();
  const [asking, ask] = useStateWhile<Wish | "transfer">(standingOf(handoff));
  // The agent goes on writing, and a space typed on the button would let go of the conversation.
  const backToReply = (): void => conversation.wantFocus(conversation.isHeld);
  const close = (): void => {
    ask(undefined);
    backToReply();
  };

  // With an unsent reply or note there is nothing to ask: the release is refused.
  const mustAsk = (wish: Wish): boolean =>
    !isPosting(conversation.state) &&
    (hasWords(conversation.state) || unreadAt(wish, conversation).length > 0);

  async function release(wish: Wish, button: HTMLElement): Promise<void> {
    // A message may be stored whose event has not come yet.
    if (!mustAsk(wish)) await conversation.live.check();
    if (mustAsk(wish)) {
      ask(wish);
      return;
    }
    await desk.release(conversation, handoff, wish.outcome).catch((thrown: unknown) => {
      if (document.activeElement === button) backToReply();
      throw thrown;
    });
  }

  return (
    <>
      <div className="buttons releases">
        <button className="button" onClick={() => ask("transfer")}>
          <Forward /> {transferVerb(handoff)}
        </button>
        {RELEASES.filter(({ outcome }) => outcome !== "REQUEUE" || handoff.status === "CLAIMED").map(
          (each) => (
            <button
              key={each.outcome}
              className={each.outcome === "RESOLVED" ? "button primary" : "button"}
              aria-busy={action.isBusy}
              onClick={({ currentTarget }) =>
                action.run(() =>
                  release({ ...each, readThrough: conversation.surelyReadThrough }, currentTarget),
                )
              }
            >
              <each.Icon /> {each.label}
            </button>
          ),
        )}
      </div>
      {asking === "transfer" && (
        <TransferDialog conversation={conversation} handoff={handoff} onClose={close} />
      )}
      {typeof asking === "object" && (
        <ReleaseDialog conversation={conversation} handoff={handoff} wish={asking} onClose={close} />
      )}
    </>
  );
}

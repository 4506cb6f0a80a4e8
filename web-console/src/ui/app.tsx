import { Inbox, MessagesSquare } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Subject } from "../../../model/erasure.js";
import { linkTo } from "../state/route.js";
import { ConversationPane } from "./conversation/pane.js";
import { UndoNotice } from "./discard.js";
import { useDesk, useReviewList, useShowsClosed, useStore } from "./hooks.js";
import { Gate, Placeholder } from "./parts.js";
import { Sidebar } from "./queue/sidebar.js";
import { ReleaseNotice } from "./release-notice.js";
import { Review } from "./review/list.js";
import { useShortcuts } from "./shortcuts.js";
import { useStrayClickGuard } from "./stray-clicks.js";
import { ClosedHandoffs } from "./supervisor/closed.js";
import { EraseDialog } from "./supervisor/erase.js";
import { EraseContext } from "./supervisor/privacy-actions.js";

export interface AppProps {
  readonly onSignIn: () => void;
  readonly onSignOut: () => void;
  /** Goes at the foot of the inbox. */
  readonly extra?: ReactNode;
}

function NothingOpen(): ReactNode {
  const { handoffs } = useStore(useDesk().queue);
  const next = handoffs?.find(({ status }) => status === "WAITING");
  if (!handoffs) return null;
  if (!next) {
    return (
      <Placeholder icon={Inbox} title="The queue is clear">
        <p>When the bot hands a conversation off, it appears here at once.</p>
      </Placeholder>
    );
  }
  return (
    <Placeholder icon={MessagesSquare} title="Someone is waiting">
      <p>
        Pick a conversation, or step through them with <kbd>Alt ↓</kbd> and <kbd>Alt ↑</kbd>.
      </p>
      <a className="button primary" href={linkTo(next.sessionId)}>
        Open the next in line
      </a>
    </Placeholder>
  );
}

export function App({ onSignIn, onSignOut, extra }: AppProps): ReactNode {
  const desk = useDesk();
  const { open } = useStore(desk);
  const { error } = useStore(desk.queue);
  const [erasing, setErasing] = useState<Subject>();
  const showsClosed = useShowsClosed();
  const review = useReviewList();
  useShortcuts();
  useStrayClickGuard();

  if (error?.type === "SignedOut") {
    return (
      <Gate title="Your sign-in has expired">
        <p>Your drafts will be here when you come back.</p>
        <button className="button primary" onClick={onSignIn}>
          Sign in again
        </button>
      </Gate>
    );
  }
  return (
    <EraseContext value={setErasing}>
      <div className="app" data-open={open !== undefined || showsClosed || review !== undefined}>
        <Sidebar onSignOut={onSignOut}>{extra}</Sidebar>
        <main>
          {/* A narrow window hides the inbox, and the page's heading with it. */}
          <h1 className="narrow-only unseen">Agent console</h1>
          {open && <ConversationPane key={open.sessionId} conversation={open} />}
          {!open && review && <Review list={review} />}
          {!open && !review && (showsClosed ? <ClosedHandoffs /> : <NothingOpen />)}
        </main>
      </div>
      <ReleaseNotice />
      <UndoNotice />
      {erasing && <EraseDialog subject={erasing} onClose={() => setErasing(undefined)} />}
    </EraseContext>
  );
}

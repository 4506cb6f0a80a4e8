import { Flag, History, Keyboard, Search } from "lucide-react";
import { useState, type ReactNode } from "react";
import { CLOSED_LINK, linkTo } from "../../state/route.js";
import { Connection } from "../connection.js";
import { useDesk, useReviewList, useShowsClosed } from "../hooks.js";
import { Avatar, IconButton } from "../parts.js";
import { KEYS, ShortcutsDialog } from "../shortcuts.js";
import { FindDialog } from "../supervisor/find.js";
import { ThemeButton } from "../theme.js";
import { AlertsButton } from "./alerts.js";
import { KeptList } from "./kept-list.js";
import { QueueLists } from "./lists.js";
import { PresenceSwitch } from "./presence.js";
import { SignOutButton } from "./sign-out.js";

export function Sidebar({ onSignOut, children }: { onSignOut: () => void; children?: ReactNode }): ReactNode {
  const { agent } = useDesk();
  const [dialog, setDialog] = useState<"find" | "shortcuts">();
  const showsClosed = useShowsClosed();
  const review = useReviewList();
  const close = (): void => setDialog(undefined);
  return (
    <aside className="sidebar" aria-label="Inbox">
      <header className="bar">
        <img src="/icon.svg" alt="" width={26} height={26} />
        <h1 className="grow">Inbox</h1>
        <Connection />
      </header>
      {agent.role === "supervisor" && (
        <>
          <button className="button find" aria-keyshortcuts={KEYS.find} onClick={() => setDialog("find")}>
            <Search /> <span className="grow">Find a customer</span> <kbd aria-hidden>Ctrl K</kbd>
          </button>
          <a className="button find" href={linkTo(undefined, "flagged")} aria-current={review !== undefined}>
            <Flag /> <span className="grow">Review</span>
          </a>
          <a className="button find" href={CLOSED_LINK} aria-current={showsClosed}>
            <History /> <span className="grow">Closed handoffs</span>
          </a>
        </>
      )}
      <QueueLists />
      <KeptList />
      {children}
      <PresenceSwitch />
      <footer className="bar">
        <Avatar name={agent.name} />
        <span className="grow">
          <strong className="clip">{agent.name}</strong>
          <span className="muted small">{agent.role === "supervisor" ? "Supervisor" : "Agent"}</span>
        </span>
        <IconButton
          icon={Keyboard}
          label="Keyboard shortcuts"
          aria-keyshortcuts={KEYS.list}
          onClick={() => setDialog("shortcuts")}
        />
        <AlertsButton />
        <ThemeButton />
        <SignOutButton onSignOut={onSignOut} />
      </footer>
      {dialog === "find" && <FindDialog onClose={close} />}
      {dialog === "shortcuts" && <ShortcutsDialog onClose={close} />}
    </aside>
  );
}

import { MessageCircle } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState, useSyncExternalStore } from "react";
import type { ChatState } from "../browser/index.js";
import { isSmallScreen, rememberOpen } from "./opening.js";
import { Panel, type PanelProps } from "./panel.js";

interface AppProps extends Omit<PanelProps, "state" | "onClose"> {
  readonly isInline: boolean;
  readonly isOpen: boolean;
  readonly setOpen: (isOpen: boolean) => void;
}

/** How many replies have come while the panel was closed. Those from before the page loaded do not count. */
function useUnread({ messages, connection }: ChatState, isOpen: boolean): number {
  const replies = messages.filter(({ from }) => from !== "customer").length;
  const [read, setRead] = useState<number>();
  const isKnown = connection === "live" || connection === "polling";
  if (isKnown && read !== replies && (isOpen || read === undefined || read > replies)) setRead(replies);
  return Math.max(0, replies - (read ?? replies));
}

function Launcher({
  isOpen,
  setOpen,
  ...panel
}: Omit<AppProps, "isInline"> & { state: ChatState }): ReactNode {
  const { words, heading, state } = panel;
  const dialog = useRef<HTMLDialogElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  const unread = useUnread(state, isOpen);
  const wasOpen = useRef(isOpen);

  useLayoutEffect(() => {
    // The focus moves when the panel opens or closes, and never because a page has loaded with it open.
    const hasChanged = wasOpen.current !== isOpen;
    wasOpen.current = isOpen;
    const element = dialog.current;
    if (!element) return;
    rememberOpen(isOpen);
    if (!isOpen) element.close();
    else if (isSmallScreen()) element.showModal();
    else if (hasChanged) element.show();
    else element.toggleAttribute("open", true);
    if (hasChanged) (isOpen ? element.querySelector("textarea") : button.current)?.focus();
  }, [isOpen]);

  return (
    <>
      <button
        ref={button}
        className="launcher"
        part="launcher"
        hidden={isOpen}
        aria-haspopup="dialog"
        aria-label={unread > 0 ? words.openUnread(unread) : words.open}
        onClick={() => setOpen(true)}
      >
        <MessageCircle />
        {unread > 0 && <span className="badge">{unread}</span>}
      </button>
      <dialog
        ref={dialog}
        className="panel floating"
        part="panel"
        aria-label={heading}
        // The browser closes a modal dialog by itself, as for Android's back button.
        onClose={({ currentTarget }) => setOpen(currentTarget.open)}
        onKeyDown={({ key, nativeEvent }) => {
          if (key === "Escape" && !nativeEvent.isComposing) setOpen(false);
        }}
      >
        <Panel {...panel} onClose={() => setOpen(false)} />
      </dialog>
    </>
  );
}

export function App({ isInline, ...props }: AppProps): ReactNode {
  const state = useSyncExternalStore(props.chat.subscribe, props.chat.getState);
  return (
    <div className="widget" lang={props.words.lang}>
      {isInline ? (
        <section className="panel" part="panel" aria-label={props.heading}>
          <Panel {...props} state={state} />
        </section>
      ) : (
        <Launcher {...props} state={state} />
      )}
    </div>
  );
}

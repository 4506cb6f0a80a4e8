import type { ReactNode } from "react";
import { useBrowser, useDesk, useStore } from "./hooks.js";

const NETWORK_EVENTS = ["online", "offline"];
const CONNECTION = { connecting: "Connecting…", live: "Live", down: "Reconnecting…", offline: "Offline" };

export function Connection(): ReactNode {
  const { feed } = useStore(useDesk().queue);
  const state = useBrowser(NETWORK_EVENTS, () => navigator.onLine) ? feed : "offline";
  return (
    <span className="connection" data-state={state} role="status" aria-label="Connection">
      {CONNECTION[state]}
    </span>
  );
}

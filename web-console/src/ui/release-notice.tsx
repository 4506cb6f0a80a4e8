import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { customerName } from "./format.js";
import { useDesk, useStore } from "./hooks.js";

const OUTCOMES = {
  RESOLVED: "Resolved",
  RETURN_TO_BOT: "Returned to the bot",
  REQUEUE: "Back in the queue",
  ABANDONED: "Abandoned",
};

/** Says for a few seconds what became of the conversation that has just left the screen. */
export function ReleaseNotice(): ReactNode {
  const { released } = useStore(useDesk());
  return (
    <div role="status">
      {released?.outcome && (
        <p key={`${released.sessionId} ${released.outcome}`} className="notice">
          <Check />
          <span className="clip">
            {OUTCOMES[released.outcome]}: {customerName(released)}
          </span>
        </p>
      )}
    </div>
  );
}

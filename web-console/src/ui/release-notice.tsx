import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { customerName } from "./ids.js";
import { useDesk, useStore } from "./hooks.js";
import { OUTCOMES } from "./outcomes.js";

/** Says for a few seconds what became of the conversation that has just left the screen. */
export function ReleaseNotice(): ReactNode {
  const { released } = useStore(useDesk());
  const what = released?.outcome
    ? OUTCOMES[released.outcome].label
    : `Transferred to ${released?.agentName ?? ""}`;
  return (
    <div role="status">
      {released && (
        <p key={`${released.sessionId} ${what}`} className="notice">
          <Check />
          <span className="clip">
            {what}: {customerName(released)}
          </span>
        </p>
      )}
    </div>
  );
}

import type { ReactNode } from "react";
import { linkTo } from "../../state/route.js";
import { addresseeName } from "../ids.js";
import { useDesk, useStore } from "../hooks.js";
import { AttentionMarks } from "../queue/row.js";

/** A narrow window hides the inbox, so this shows which other conversations need the agent. */
export function Elsewhere(): ReactNode {
  const { open, attention } = useStore(useDesk());
  const others = attention.filter(({ sessionId }) => sessionId !== open?.sessionId);
  if (others.length === 0) return null;
  return (
    <nav className="narrow-only elsewhere" aria-label="Your other conversations" aria-live="polite">
      {others.map((other) => (
        <a key={other.sessionId} href={linkTo(other.sessionId)}>
          <span className="clip">{addresseeName(other)}</span>
          <AttentionMarks attention={other} />
        </a>
      ))}
    </nav>
  );
}

import type { ReactNode } from "react";
import type { Turn, Usage } from "../../../../model/api.js";
import { useDesk } from "../hooks.js";
import { shownId } from "../ids.js";

function factsOf({ model, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Usage): string[] {
  const written = cacheWriteTokens > 0 ? `, ${cacheWriteTokens.toLocaleString()} written` : "";
  return [
    ...(model === null ? [] : [shownId(model)]),
    `Tokens: ${inputTokens.toLocaleString()} in, ${outputTokens.toLocaleString()} out`,
    `Cache: ${cacheReadTokens.toLocaleString()} read${written}`,
  ];
}

/** For supervisors: which model wrote a turn, what it used, and the trace to look up. */
export function TurnUsage({ turn: { usage, traceId } }: { turn: Turn }): ReactNode {
  const { agent } = useDesk();
  if (agent.role !== "supervisor" || !(usage ?? traceId)) return null;
  return (
    <p className="usage">
      {usage && factsOf(usage).map((fact) => <span key={fact}>{fact}</span>)}
      {traceId && (
        <span>
          Trace <code>{shownId(traceId)}</code>
        </span>
      )}
    </p>
  );
}

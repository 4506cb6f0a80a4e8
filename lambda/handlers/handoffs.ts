import type { HandoffActions } from "../../model/lambda-calls.js";
import { HANDOFF_HANDLING_SECONDS, HANDOFF_WAIT_SECONDS } from "../../model/metrics.js";
import { writeAgents, writePlaces } from "../customers/lobby.js";
import { closeOverdue } from "../handoffs/overdue.js";
import { emitMetric } from "../shared/metrics.js";
import { serveActions } from "../shared/serve-actions.js";
import { logger } from "../shared/telemetry.js";

export const handler = serveActions<HandoffActions>("META", {
  async closeOverdue() {
    // Also rewrites the lobby, to catch what no call reports: an agent's heartbeats stopping, or a
    // waiting session being erased.
    const results = await Promise.allSettled([closeOverdue(), writePlaces(), writeAgents()]);
    for (const result of results) if (result.status === "rejected") throw result.reason;
    return null;
  },
  countAgents: writeAgents,
  async record({ sessionId, waitSeconds, handlingSeconds, extendedTo, movedLine }) {
    // The step that can fail comes first, since Lambda repeats a failed call and the metrics must
    // not count twice.
    if (movedLine) await writePlaces(sessionId);
    if (waitSeconds !== undefined) emitMetric(HANDOFF_WAIT_SECONDS, waitSeconds, "Seconds");
    if (handlingSeconds !== undefined) emitMetric(HANDOFF_HANDLING_SECONDS, handlingSeconds, "Seconds");
    if (extendedTo) {
      logger.info("Extended a session's retention", { sessionId, extendedTo, reason: "A handoff is open" });
    }
    return null;
  },
});

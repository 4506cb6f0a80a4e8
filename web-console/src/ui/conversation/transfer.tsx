import { useState, type ReactNode } from "react";
import type { Handoff } from "../../../../model/api.js";
import { availableAgents } from "../../api/team.js";
import type { Conversation } from "../../state/conversation.js";
import { hasWords } from "../../state/draft-storage.js";
import { Confirm } from "../dialog.js";
import { customerName } from "../ids.js";
import { useDesk, useStore } from "../hooks.js";
import { Loading, Problem } from "../parts.js";
import { useReading } from "../use-reading.js";

interface TransferProps {
  readonly conversation: Conversation;
  readonly handoff: Handoff;
  readonly onClose: () => void;
}

export const transferVerb = ({ status }: Handoff): string => (status === "WAITING" ? "Assign" : "Transfer");

export function TransferDialog({ conversation, handoff, onClose }: TransferProps): ReactNode {
  const desk = useDesk();
  const { handoffs = [] } = useStore(desk.queue);
  const state = useStore(conversation);
  const { value: available, error, reread } = useReading(availableAgents);
  const [chosenId, setChosenId] = useState<string>();
  const agents = available
    ?.filter(({ agentId }) => agentId !== desk.agent.id && agentId !== handoff.agentId)
    .sort((a, b) => a.agentName.localeCompare(b.agentName));
  const chosen = agents?.find(({ agentId }) => agentId === chosenId);
  const verb = transferVerb(handoff);
  const transfer = async (): Promise<void> => {
    if (chosen) await desk.transfer(conversation, handoff, chosen.agentId).finally(reread);
  };

  return (
    <Confirm
      title={`${verb} ${customerName(handoff)}`}
      verb={verb}
      tone="primary"
      isLocked={!chosen}
      onConfirm={transfer}
      onClose={onClose}
    >
      <Problem message={error} onRetry={reread} />
      {!agents && !error && <Loading label="Looking for available agents…" />}
      {agents?.length === 0 && <p>Nobody else is available.</p>}
      {!!agents?.length && (
        <fieldset className="agents">
          <legend className="eyebrow">Available agents</legend>
          {agents.map(({ agentId, agentName }) => (
            <label key={agentId} className="choice">
              <input
                type="radio"
                name="agent"
                checked={agentId === chosenId}
                onChange={() => setChosenId(agentId)}
              />
              <span className="grow clip">{agentName}</span>
              <span className="muted small">
                Holds {handoffs.filter((each) => each.agentId === agentId).length}
              </span>
            </label>
          ))}
        </fieldset>
      )}
      {hasWords(state) && <p className="muted">Text that you have not sent stays with you, in the inbox.</p>}
    </Confirm>
  );
}

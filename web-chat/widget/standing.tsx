import { type ReactNode, useState } from "react";
import type { ChatState } from "../browser/index.js";
import { useWidget } from "./context.js";
import { Rating } from "./rating.js";

/** Where the conversation stands: the place in line, who has joined, or how it ended. */
export function Standing({ state }: { state: ChatState }): ReactNode {
  const { chat, words, complain, keepFocus } = useWidget();
  const { status, position, agentsOnline, agentName, notice, messages, handoffToRate } = state;
  // The thanks stay until the conversation goes on.
  const moment = `${status} ${state.sessionId} ${messages.at(-1)?.id}`;
  const [ratedAt, setRatedAt] = useState<string>();
  const name = agentName ?? words.agent;
  const hasAgentSpoken = messages.findLast(({ from }) => from !== "customer")?.author === name;

  return (
    <>
      <div role="status">
        {status === "waiting" && (
          <div className="standing waiting">
            <p>
              <strong>{position === null ? words.inLine : words.place(position)}</strong>{" "}
              {notice && words[notice]} {agentsOnline === 0 && words.nobodyThere}
            </p>
            <button className="quiet" onClick={() => void chat.leave().then(keepFocus, complain)}>
              {words.stopWaiting}
            </button>
          </div>
        )}
        {status === "agent" && !hasAgentSpoken && <p className="standing">{words.joined(name)}</p>}
        {status === "bot" && notice && <p className="standing">{words[notice]}</p>}
        {ratedAt === moment && !handoffToRate && <p className="standing">{words.rated}</p>}
      </div>
      {handoffToRate && (
        <Rating key={handoffToRate} handoffId={handoffToRate} onRated={() => setRatedAt(moment)} />
      )}
    </>
  );
}

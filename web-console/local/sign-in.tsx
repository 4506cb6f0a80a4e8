import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { DEFAULT_GROUPS } from "../../model/groups.js";
import { agentOf } from "../src/state/agent.js";
import { Avatar, Gate } from "../src/ui/parts.js";

export type Tokens = Readonly<Record<string, string>>;

/** Kept for each tab, so that two tabs can be two agents. */
const KEY = "manga-memory:local-user:v1";

const DUTIES = {
  agent: "Claims conversations and replies",
  supervisor: "Also finds, redacts, exports and erases",
};

export function chosenToken(tokens: Tokens): string | undefined {
  return tokens[sessionStorage.getItem(KEY) ?? ""];
}

function choose(user: string): void {
  sessionStorage.setItem(KEY, user);
  location.reload();
}

export function unchoose(): void {
  sessionStorage.clear();
  location.assign("/");
}

export function Chooser({ tokens }: { tokens: Tokens }): ReactNode {
  return (
    <Gate title="Agent console">
      <p>Choose who to be in this tab.</p>
      {Object.entries(tokens).map(([user, token]) => {
        const { name, role = "agent" } = agentOf(token, DEFAULT_GROUPS);
        return (
          <button key={user} className="result" onClick={() => choose(user)}>
            <Avatar name={name} />
            <span className="grow">
              <strong className="clip">{name}</strong> <span className="muted small">{DUTIES[role]}</span>
            </span>
            <ChevronRight />
          </button>
        );
      })}
      <p className="small">A deployed console signs people in with Cognito.</p>
    </Gate>
  );
}

import type { ReactNode } from "react";
import type { SessionStatus } from "../../../model/api.js";

const STATUSES = {
  BOT: { label: "With the bot", colour: "" },
  WAITING: { label: "Waiting", colour: "amber" },
  CLAIMED: { label: "Claimed", colour: "green" },
};

export function StatusTag({ status }: { status: SessionStatus }): ReactNode {
  return <span className={`tag ${STATUSES[status].colour}`}>{STATUSES[status].label}</span>;
}

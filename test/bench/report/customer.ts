import { lambdaCallPrice } from "../../../cli/plan/lambdas.js";
import { PRICES } from "../../../cli/plan/prices.js";
import type { Results } from "../results.js";
import { figure, markdownTable } from "./cells.js";

const MILLION = 1e6;

export function customerTable({ customer: { added, signals, replyToStore } }: Results) {
  const parts = {
    [`AppSync: ${added.appSyncRequests} requests`]: added.appSyncRequests * PRICES.appSyncRequest,
    [`${signals} signals: each a Lambda call and a real-time message`]:
      signals * (lambdaCallPrice("Stream") + PRICES.realtimeMessage),
    [`table: ${added.writeUnits} write units and ${added.readUnits} read units`]:
      added.writeUnits * PRICES.writeUnit + added.readUnits * PRICES.readUnit,
  };
  const dollars = (each: number) => figure(each * MILLION, 2);
  return markdownTable(
    ["With a connected page", "Figure"],
    [
      ["From an agent's reply to the customer's store, median", `${figure(replyToStore, 0)} ms`],
      ["Added dollars a million exchanges", dollars(Object.values(parts).reduce((sum, part) => sum + part))],
      ...Object.entries(parts).map(([label, each]) => [`· ${label}`, dollars(each)]),
    ],
  );
}

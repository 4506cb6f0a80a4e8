import { lambdaCallPrice } from "../../../cli/plan/lambdas.js";
import { PRICES } from "../../../cli/plan/prices.js";
import type { Results, WayCost } from "../results.js";
import { figure, markdownTable } from "./cells.js";

const MILLION = 1e6;

const PARTS: Record<string, (cost: WayCost) => number> = {
  AppSync: ({ appSyncRequests }) => appSyncRequests * PRICES.appSyncRequest,
  table: ({ writeUnits, readUnits }) => writeUnits * PRICES.writeUnit + readUnits * PRICES.readUnit,
  Lambda: ({ exchangeCalls, summaries }) =>
    exchangeCalls * lambdaCallPrice("Exchange") + summaries * lambdaCallPrice("Summaries"),
};

const totalOf = (cost: WayCost) => Object.values(PARTS).reduce((sum, part) => sum + part(cost), 0);

export function graphqlTable({ graphql: { costs, milliseconds } }: Results) {
  const row = (label: string, read: (cost: WayCost) => number, scale = 1, decimals?: number) => [
    label,
    ...[costs.client, costs.graphql].map((cost) => figure((scale * read(cost)) / cost.exchanges, decimals)),
  ];
  return markdownTable(
    ["A text exchange", "TypeScript client", "Over GraphQL"],
    [
      row("**Dollars a million**", totalOf, MILLION, 2),
      ...Object.entries(PARTS).map(([name, part]) => row(`· ${name}`, part, MILLION, 2)),
      row("AppSync requests", ({ appSyncRequests }) => appSyncRequests),
      row("Calls of the exchange function", ({ exchangeCalls }) => exchangeCalls),
      [
        "Median time, without a model",
        ...[milliseconds.client, milliseconds.graphql].map((ms) => `${figure(ms, 0)} ms`),
      ],
    ],
  );
}

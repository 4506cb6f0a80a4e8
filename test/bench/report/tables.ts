import { type Cost, type Faults, type Figures, FLOOR, OURS, type Results } from "../results.js";
import { LENGTHS } from "../turns.js";
import { atTurns, byLength, figure, markdownTable, storesIn } from "./cells.js";
import { customerTable } from "./customer.js";
import { dollarsOf } from "./dollars.js";
import { graphqlTable } from "./graphql.js";
import { FACT_TABLES, PROMPT_TABLES } from "./prompts.js";
import { lengthRatios, overheadRatios, startupRatios } from "./ratios.js";

interface Table {
  /** The part of the benchmark that it shows. */
  readonly part: keyof Figures;
  render(results: Results): Promise<string>;
}

const FAILS = "fails";
const RATIOS = ["Compared", "Medians", "Ratio"];

function units({ cost }: Results) {
  const columns: Record<string, (cell: Cost) => number> = {
    "Write units an append": ({ append }) => append.writeUnits,
    "Read units an append": ({ append }) => append.readUnits,
    "Read units a load": ({ load }) => load.readUnits,
  };
  const rows = storesIn(cost).map((store) => {
    const cells = byLength(cost, store);
    const { append, load } = cells[0]!;
    const series = Object.values(columns).map((read) => cells.map((cell) => (cell ? read(cell) : FAILS)));
    return [
      store,
      ...series.map((each) => each.join(", ")),
      `${append.dynamodbCalls}, ${load.dynamodbCalls}`,
    ];
  });
  return markdownTable(["Store", ...Object.keys(columns), "Calls: append, load"], rows);
}

function dollars({ cost }: Results) {
  const row = (label: string, store: string, part: keyof ReturnType<typeof dollarsOf>) => [
    label,
    ...byLength(cost, store).map((cell) => (cell ? figure(dollarsOf(cell)[part], 2) : FAILS)),
  ];
  const [{ exchange, summary }] = byLength(cost, OURS).toReversed() as Cost[];
  const summaries = `summaries: ${summary?.writeUnits} write units, ${summary?.readUnits} read units and a Lambda call every ${summary?.everyTurns} turns`;
  const others = storesIn(cost).filter((store) => store !== OURS);
  return markdownTable(
    ["Dollars a million exchanges", ...LENGTHS.map(atTurns)],
    [
      row(`**${OURS}**`, OURS, "total"),
      row(`· table: ${exchange.writeUnits} write units and ${exchange.readUnits} read units`, OURS, "table"),
      row(`· AppSync: ${exchange.appSyncRequests} requests`, OURS, "appSync"),
      row(`· ${summaries}`, OURS, "summaries"),
      ...others.map((store) => row(`**${store}**`, store, "total")),
    ],
  );
}

function faults(results: Results) {
  const checks: Record<string, (found: Faults) => string> = {
    "Appends accepted": ({ appended, failedAt }) =>
      failedAt ? `fails at turn ${figure(failedAt)}` : figure(appended),
    "Turns then in the table": ({ stored }) => figure(stored),
    "Newest turn that a load gives": ({ newestLoaded }) => figure(newestLoaded),
    "Turns left by a delete": ({ leftByDelete }) =>
      leftByDelete === undefined ? "has no delete" : figure(leftByDelete),
    "Copies of a turn after a retry": ({ copiesAfterLostReply }) => figure(copiesAfterLostReply),
    "Concurrent appends kept": ({ concurrent }) => `${concurrent.kept} of ${concurrent.sent}`,
  };
  const rows = Object.entries(checks).map(([check, read]) => [check, ...results.faults.map(read)]);
  return markdownTable(["Check", ...storesIn(results.faults)], rows);
}

function latency({ latency: cells }: Results) {
  const floor = byLength(cells, FLOOR);
  const operations = ["append", "load"] as const;
  const rows = storesIn(cells).map((store) => [
    store === FLOOR ? `${FLOOR}, in ms` : store,
    ...operations.flatMap((operation) =>
      byLength(cells, store).map((cell, at) => {
        if (!cell) return FAILS;
        const time = cell[operation];
        return store === FLOOR ? figure(time, 2) : `${figure(time / floor[at]![operation], 1)}×`;
      }),
    ),
  ]);
  const header = ["Append", "Load"].flatMap((name) => LENGTHS.map((turns) => `${name} at ${figure(turns)}`));
  return markdownTable(["Store", ...header], rows);
}

const ofPart = (part: keyof Figures, tables: Record<string, Table["render"]>) =>
  Object.fromEntries(Object.entries(tables).map(([name, render]) => [name, { part, render }]));

/** By the name of its place in docs/benchmark.md. */
export const TABLES: Record<string, Table> = {
  ...ofPart("prompts", PROMPT_TABLES),
  ...ofPart("facts", FACT_TABLES),
  units: { part: "cost", render: units },
  dollars: { part: "cost", render: dollars },
  faults: { part: "faults", render: faults },
  latency: { part: "latency", render: latency },
  lengths: { part: "latency", render: (results) => markdownTable(RATIOS, lengthRatios(results)) },
  overhead: { part: "overhead", render: (results) => markdownTable(RATIOS, overheadRatios(results)) },
  customer: { part: "customer", render: customerTable },
  graphql: { part: "graphql", render: graphqlTable },
  startup: { part: "startup", render: (results) => markdownTable(RATIOS, startupRatios(results)) },
};

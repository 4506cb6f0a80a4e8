import { setTimeout as sleep } from "node:timers/promises";
import { expectSuccess, toOutcome } from "../aws-json.js";
import { LocalStackError, messageOf } from "../errors.js";
import type { Template } from "../types.js";
import type { Engine } from "./engine.js";

const CREATION_TIMEOUT_MS = 30_000;

export type Item = Readonly<Record<string, unknown>>;

interface Index {
  readonly IndexName: string;
  readonly KeySchema: unknown;
  readonly Projection: unknown;
}

interface Definition {
  readonly KeySchema: readonly { readonly AttributeName: string }[];
  readonly AttributeDefinitions: unknown;
  readonly GlobalSecondaryIndexes?: readonly Index[];
  readonly LocalSecondaryIndexes?: readonly Index[];
  readonly StreamSpecification?: { readonly StreamViewType: string };
  readonly TimeToLiveSpecification?: { readonly AttributeName: string; readonly Enabled: boolean };
}

export interface Table extends Definition {
  readonly name: string;
  readonly streamArn: string;
}

export function tablesOf(template: Template): Table[] {
  return ["AWS::DynamoDB::GlobalTable", "AWS::DynamoDB::Table"]
    .flatMap((type) => template.resources<Definition>(type))
    .map((table) => ({ ...table.properties, name: table.ref, streamArn: table.attribute("StreamArn") }));
}

export function keyOf(table: Table, item: Item): Item {
  return Object.fromEntries(table.KeySchema.map(({ AttributeName }) => [AttributeName, item[AttributeName]]));
}

function bare({ IndexName, KeySchema, Projection }: Index): Index {
  return { IndexName, KeySchema, Projection };
}

function missingIndexes(table: Table, found: Definition | undefined): Index[] {
  const present = found?.GlobalSecondaryIndexes?.map((index) => index.IndexName);
  return table.GlobalSecondaryIndexes?.filter((index) => !present?.includes(index.IndexName)) ?? [];
}

/** Creates the table or any index of it that is missing, and waits until it can be used. */
export async function ensureTable(engine: Engine, table: Table): Promise<void> {
  try {
    const deadline = Date.now() + CREATION_TIMEOUT_MS;
    let found = await describe(engine, table);
    if (!found) await create(engine, table);
    while (found?.TableStatus !== "ACTIVE") {
      if (Date.now() > deadline) throw new Error("It never became active.");
      await sleep(10);
      found = await describe(engine, table);
    }
    const { name: TableName, AttributeDefinitions } = table;
    for (const index of missingIndexes(table, found)) {
      await engine.addIndex({ TableName, AttributeDefinitions, index: bare(index) });
    }
    const [missing] = missingIndexes(table, await describe(engine, table));
    if (missing) throw new Error(`It exists without the index ${missing.IndexName}.`);
  } catch (cause) {
    const advice = engine.listener ? "Choose a new data folder with --data." : "Check --dynamodb-endpoint.";
    throw new LocalStackError(
      `Cannot use the table ${table.name} at ${engine.endpoint}. ${messageOf(cause)} ${advice}`,
      {
        cause,
      },
    );
  }
}

type Description = Definition & { readonly TableStatus: string };

async function describe(engine: Engine, table: Table): Promise<Description | undefined> {
  const outcome = toOutcome<{ Table: Description }>(
    await engine.send("DescribeTable", { TableName: table.name }),
  );
  if (outcome.ok) return outcome.value.Table;
  if (outcome.type === "ResourceNotFoundException") return undefined;
  throw new Error(outcome.message);
}

async function create(engine: Engine, table: Table): Promise<void> {
  const reply = await engine.send("CreateTable", {
    TableName: table.name,
    BillingMode: "PAY_PER_REQUEST",
    KeySchema: table.KeySchema,
    AttributeDefinitions: table.AttributeDefinitions,
    GlobalSecondaryIndexes: table.GlobalSecondaryIndexes?.map(bare),
    LocalSecondaryIndexes: table.LocalSecondaryIndexes?.map(bare),
  });
  const outcome = toOutcome(reply);
  // Another stack on the same endpoint may have got there first.
  if (outcome.ok || outcome.type !== "ResourceInUseException") expectSuccess(reply);
}

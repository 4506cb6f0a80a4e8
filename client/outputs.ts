// Reads where the memory is from either kind of outputs file, or from plain settings.

import { readFileSync } from "node:fs";
import { ENVIRONMENT, outputName } from "../model/location.js";
import type { Credentials } from "./api/signer.js";
import { kindOf } from "./errors.js";
import { isRecord, parseObject } from "./json.js";

export type Caller = "orchestrator" | "privacy";

export interface Outputs {
  readonly graphqlUrl: string;
  readonly region: string;
  readonly tableName?: string;
  readonly writeBehindQueueUrl?: string;
  /** This and the next come from the local stack alone. */
  readonly sqsEndpoint?: string;
  readonly credentials?: Partial<Record<Caller, Credentials>>;
}

type Fields = Record<string, unknown>;

const REGION_IN_HOST = /\.appsync-api\.([a-z\d-]+)\./;

function readBytes(path: string | URL): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new Error(
      `Cannot read the outputs file ${String(path)} (${kindOf(error)}). "manga-memory local" writes one ` +
        'while it runs, and so does "cdk deploy --outputs-file".',
    );
  }
}

function readFields(path: string | URL): Fields {
  const fields = parseObject(new TextDecoder().decode(readBytes(path)));
  if (fields) return fields;
  throw new Error(
    `The outputs file ${String(path)} is not a JSON object. It may be empty, cut short or not saved as ` +
      "UTF-8, or hold a comment or a stray comma.",
  );
}

function textAt(fields: Fields, name: string): string | undefined {
  const value = fields[name] ?? fields[outputName(name)];
  return typeof value === "string" && value !== "" ? value : undefined;
}

function urlAt(fields: Fields, name: string): string | undefined {
  const url = textAt(fields, name);
  if (url === undefined || (/^https?:/.test(url) && URL.canParse(url))) return url;
  throw new Error(`${name} in the outputs must be an http or https URL.`);
}

/** In a user's own app, the CDK names an output by its construct's path, then its own name, then a hash. */
const CONSTRUCT_OUTPUT = new RegExp(
  `^(\\w+)(${Object.keys(ENVIRONMENT).map(outputName).join("|")})[\\dA-F]{8}$`,
);

type Candidate = [stackName: string, outputs: Fields];

function constructsIn([stackName, stack]: Candidate): Candidate[] {
  const byPath = new Map<string, Fields>();
  for (const [key, value] of Object.entries(stack)) {
    const [, path, name] = CONSTRUCT_OUTPUT.exec(key) ?? [];
    if (path && name) byPath.set(path, { ...byPath.get(path), [name]: value });
  }
  return [...byPath.values()].flatMap((outputs): Candidate[] =>
    textAt(outputs, "writeBehindQueueUrl") ? [[stackName, outputs]] : [],
  );
}

/** A stack's own `GraphqlUrl` chooses among several constructs. It may also be another API's, and choose none. */
function candidatesIn(stacks: Candidate[]): Candidate[] {
  const ownUrls = stacks.flatMap(([, stack]) => textAt(stack, "graphqlUrl") ?? []);
  const constructs = stacks.flatMap(constructsIn);
  const chosen = constructs.filter(([, outputs]) => ownUrls.includes(textAt(outputs, "graphqlUrl") ?? ""));
  return chosen.length > 0 ? chosen : constructs;
}

function namesOf(stacks: Candidate[]): string {
  return [...new Set(stacks.map(([name]) => name))].join(", ");
}

function stackNamed(name: string, stacks: Candidate[]): Candidate {
  const named = stacks.find(([each]) => each === name);
  if (named) return named;
  const memories = namesOf(candidatesIn(stacks));
  throw new Error(`The outputs have no stack "${name}".${memories && ` These have a memory: ${memories}.`}`);
}

/** The CDK groups outputs by stack, and a deployment in several Regions has a stack in each. */
function ofTheMemoryStack(fields: Fields, stackName?: string): Fields {
  const grouped = Object.entries(fields).filter((entry): entry is Candidate => isRecord(entry[1]));
  if (stackName === undefined && textAt(fields, "graphqlUrl")) return fields;
  const stacks = candidatesIn(
    stackName === undefined ? [["", fields], ...grouped] : [stackNamed(stackName, grouped)],
  );
  if (stacks.length <= 1) return stacks[0]?.[1] ?? {};

  const [chosen, ...rivals] = stacks.filter(
    ([, stack]) => textAt(stack, "region") === process.env.AWS_REGION,
  );
  if (chosen && rivals.length === 0) return chosen[1];
  const remedy =
    new Set(stacks.map(([name]) => name)).size > 1
      ? "Name one with the client's option stack, or the command's --stack."
      : "Give that stack an output GraphqlUrl, with the URL of the one to use.";
  throw new Error(`The outputs name several memories, in: ${namesOf(stacks)}. ${remedy}`);
}

function fromEnvironment(): Fields {
  if (!process.env[ENVIRONMENT.graphqlUrl]) {
    throw new Error(
      `${ENVIRONMENT.graphqlUrl} is not set. Call memory.connect(fn) in your CDK app, or give the client ` +
        '{ outputs: ".manga-memory/outputs.json" }.',
    );
  }
  return Object.fromEntries(Object.entries(ENVIRONMENT).map(([field, name]) => [field, process.env[name]]));
}

export function readOutputs(source: string | URL | object = fromEnvironment(), stack?: string): Outputs {
  const given = typeof source === "string" || source instanceof URL ? readFields(source) : source;
  if (!isRecord(given)) throw new Error("outputs must be a file's path, or an object with a graphqlUrl.");
  const fields = ofTheMemoryStack(given, stack);

  const graphqlUrl = urlAt(fields, "graphqlUrl");
  if (!graphqlUrl)
    throw new Error(
      "The outputs have no graphqlUrl, and no stack with a ConversationMemory. Deploy it, and write them again.",
    );
  const region = textAt(fields, "region") ?? REGION_IN_HOST.exec(graphqlUrl)?.[1] ?? process.env.AWS_REGION;
  if (!region) throw new Error("The outputs have no region. Add one, or set AWS_REGION.");
  return {
    graphqlUrl,
    region,
    tableName: textAt(fields, "tableName"),
    writeBehindQueueUrl: urlAt(fields, "writeBehindQueueUrl"),
    sqsEndpoint: urlAt(fields, "sqsEndpoint"),
    credentials: isRecord(fields.credentials) ? fields.credentials : undefined,
  };
}

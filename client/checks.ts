// Enforces the API's rules, and checks the types that GraphQL would check for it.

import type { AttachmentInput, Tier } from "../model/api.js";
import { invalidInput } from "../model/errors.js";
import { MAX_GRAPHQL_INT } from "../model/limits.js";
import { JSON_FIELDS } from "../model/operations.js";
import { recallTokensRule } from "../model/recall.js";
import {
  fileCountRule,
  idRule,
  pageContextRule,
  rangeRule,
  type Rule,
  rule,
  sessionRules,
  turnRules,
  windowRules,
} from "../model/rules.js";
import { isGiven, type Optional } from "../model/values.js";
import { checkFiles, type NewFile } from "./attachments/files.js";
import { unstored } from "./attachments/held.js";
import type { BeginInput, OpenInput, StoredFile } from "./chat/types.js";
import { MemoryError } from "./errors.js";
import type { NamedTurn } from "./exchange/types.js";
import { isRecord } from "./json.js";
import { enforce } from "./rules.js";
import { jsonBytes } from "./sizes.js";

const TIERS: unknown[] = ["GUEST", "STANDARD", "PREMIUM"] satisfies Tier[];
const MAX_PATH_LENGTH = 200;

/** JSON would drop such a value, or turn it into null or an empty object, without a word. */
function isLostInJson(given: unknown, value: unknown, isInList: boolean): boolean {
  if (value === undefined) return isInList;
  if (value === null) return given !== null;
  if (typeof value === "number") return !Number.isFinite(value);
  return !/^\[object (String|Boolean|Array|Object)]$/.test(Object.prototype.toString.call(value));
}

function checkJsonValue(field: string, root: unknown): void {
  const paths = new Map<unknown, string>();
  let path = field;
  try {
    JSON.stringify(root, function (this: Record<string, unknown>, key, value: unknown) {
      const isInList = Array.isArray(this);
      const parent = paths.get(this);
      if (parent !== undefined) path = isInList ? `${parent}[${key}]` : `${parent}.${key}`;
      if (isLostInJson(this[key], value, isInList)) throw new TypeError();
      if (typeof value === "object") paths.set(value, path);
      return value;
    });
  } catch {
    const kinds = "an object, a list, a string, a finite number, a boolean or null";
    throw new MemoryError(
      invalidInput(path.slice(0, MAX_PATH_LENGTH), `must be a value that JSON can hold: ${kinds}`),
    );
  }
}

/** For each AWSJSON field of `input`. */
export function checkJson(input: object): void {
  for (const [field, value] of Object.entries(input))
    if (JSON_FIELDS.includes(field)) checkJsonValue(field, value);
}

/** Spread into an object, a bare id would become one argument for each of its letters. */
export function checkNamed(method: string, args: unknown): void {
  enforce(rule(`The argument of ${method}`, "must be an object of named fields", isRecord(args)));
}

/** Ignored, `session_id` would start a new session for every message, and `customerID` would make it a guest's. */
function spellingRules(input: OpenInput): Rule[] {
  const plain = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");
  return (["sessionId", "customerId"] as const).flatMap((name) =>
    Object.keys(input)
      .filter((key) => plain(key) === plain(name))
      .map((key) => rule(key, `must be spelt ${name}`, name in input)),
  );
}

export function checkOpen(input: OpenInput): void {
  checkNamed("open", input);
  checkJson(input);
  enforce(
    ...spellingRules(input),
    ...sessionRules(input),
    ...windowRules(input),
    rule("tier", `must be one of ${TIERS.join(", ")}`, !isGiven(input.tier) || TIERS.includes(input.tier)),
    rule(
      "window",
      'must be "sliding" or "stable"',
      ["sliding", "stable"].includes(input.window ?? "sliding"),
    ),
    rangeRule("ttlSeconds", input.ttlSeconds, 1, MAX_GRAPHQL_INT),
  );
}

export function checkMessageId(messageId: Optional<string>): void {
  enforce(idRule("messageId", messageId ?? ""));
}

/** A file's record, with its bytes unless they are stored already. */
function attachmentOf(file: NewFile | StoredFile): AttachmentInput[] {
  if (!isRecord(file) || "bytes" in file || !("id" in file))
    return checkFiles([file as NewFile]).map(unstored);
  const { id, size, mediaType, name } = file;
  return [{ id, size, mediaType, name }];
}

/** Checks what `begin` was given, and makes a turn of it. */
export function messageOf(input: BeginInput): NamedTurn {
  checkNamed("begin", input);
  const { messageId, text, metadata, pageContext } = input;
  const files = input.attachments ?? [];
  checkMessageId(messageId);
  enforce(rule("attachments", "must be an array", Array.isArray(files)));
  const hasText = typeof (files.length === 0 ? text : (text ?? "")) === "string";
  enforce(fileCountRule(files.length), rule("text", "must be a string", hasText));
  const attachments = files.length > 0 ? files.flatMap(attachmentOf) : undefined;
  return { responseId: messageId, role: "USER", content: text, attachments, metadata, pageContext };
}

export function checkRespond(respond: unknown): void {
  enforce(rule("respond", "must be a function that calls the model", typeof respond === "function"));
}

export function checkRecallTokens(maxTokens: Optional<number>): void {
  enforce(recallTokensRule(maxTokens));
}

/** The API checks the rest, once the query is masked. */
export function checkQuery(query: unknown): void {
  enforce(rule("query", "must be a string", typeof query === "string"));
}

export function checkPatch(patch: unknown): void {
  enforce(rule("state", "must be a plain object", isRecord(patch) && !(Symbol.iterator in patch)));
  checkJson({ state: patch });
}

/** For a turn as it will be sent: masking can change its length. */
export function checkTurn(turn: NamedTurn): void {
  checkJson(turn);
  enforce(
    rule("content", "must be a string", typeof (turn.content ?? "") === "string"),
    ...turnRules(turn, jsonBytes(turn.native)),
    pageContextRule(turn.pageContext),
  );
}

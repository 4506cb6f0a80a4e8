// The rules for a caller's input. The resolvers enforce them. The client does too, since in an
// outage it queues a turn that no resolver has checked. So does the importer, so that no record is
// left half written.

import type { AttachmentInput, FileInput, Role, UsageInput } from "./api.js";
import {
  fileLimitInWords,
  isFileId,
  isMediaType,
  MAX_FILE_BYTES,
  MAX_FILE_NAME_LENGTH,
  MAX_FILES_PER_TURN,
} from "./attachments.js";
import { digits } from "./digits.js";
import {
  MAX_ANNOTATIONS_LENGTH,
  MAX_CLOCK_SKEW_MS,
  MAX_GRAPHQL_INT,
  MAX_ID_LENGTH,
  MAX_NATIVE_BYTES,
  MAX_PAGE_CONTEXT_LENGTH,
  MAX_PAGE_SIZE,
  MAX_STATE_LENGTH,
  MAX_TOOL_CALLS,
  MAX_TURN_LENGTH,
  MAX_TURNS_PER_SESSION,
  TURNS_TO_FINISH,
} from "./limits.js";
import type { SessionTexts } from "./session-texts.js";
import { jsonOf, type StateEntries, toPatch } from "./state.js";
import { bodyOf, textOf, type TurnFields, turnFields } from "./turn-fields.js";
import { isGiven, type Optional, toJson } from "./values.js";

/**
 * `\p{Cs}` is half of a surrogate pair, which UTF-8 cannot hold: two ids with one could become the
 * same key.
 */
export const ID_PATTERN = `[^\\p{Cc}\\p{Cs}]{1,${digits(MAX_ID_LENGTH)}}`;

/** A rule as applied to one value. */
export interface Rule {
  readonly field: string;
  /** Follows the field's name in an error. */
  readonly demand: string;
  readonly holds: boolean;
  /**
   * An id that must also match `ID_PATTERN`. Whoever enforces the rule does the matching, since
   * APPSYNC_JS has no RegExp.
   */
  readonly id: Optional<string>;
}

export function rule(field: string, demand: string, holds: boolean): Rule {
  return { field, demand, holds, id: undefined };
}

export function idRule(field: string, id: Optional<string>): Rule {
  const demand = `must be a string of 1 to ${digits(MAX_ID_LENGTH)} characters, none a control character`;
  return { field, demand, holds: !isGiven(id) || typeof id === "string", id };
}

export function idListRules(field: string, given: Optional<readonly string[]>): Rule[] {
  const ids = [...(given ?? [])];
  const count = sizeRule(field, ids.length, MAX_TOOL_CALLS, "ids");
  return count.holds ? ids.map((id) => idRule(field, id)) : [count];
}

export function sizeRule(field: string, size: number, max: number, unit: string): Rule {
  return rule(field, `may hold ${digits(max)} ${unit}, not ${digits(size)}`, size <= max);
}

export function lengthRule(field: string, text: Optional<string>, max: number): Rule {
  return sizeRule(field, (text ?? "").length, max, "characters");
}

export function rangeRule(field: string, value: Optional<number>, min: number, max: number): Rule {
  const holds = !isGiven(value) || (value === Math.floor(value) && value >= min && value <= max);
  return rule(field, `must be a whole number from ${digits(min)} to ${digits(max)}`, holds);
}

export function timeRule(field: string, time: number, now: number): Rule {
  const holds = time >= 0 && time <= now + MAX_CLOCK_SKEW_MS;
  return rule(field, "must be from 1970 to at most 5 minutes ahead. Check the clock", holds);
}

export function pageSizeRule(field: string, size: Optional<number>): Rule {
  return rangeRule(field, size, 1, MAX_PAGE_SIZE);
}

export function pageContextRule(pageContext: unknown): Rule {
  return lengthRule("pageContext", toJson(pageContext), MAX_PAGE_CONTEXT_LENGTH);
}

export function annotationsRule(annotations: unknown): Rule {
  const json = toJson(annotations);
  if (json?.startsWith("{") === false) return rule("annotations", "must be a JSON object", false);
  return lengthRule("annotations", json, MAX_ANNOTATIONS_LENGTH);
}

/** How many turns a session may hold with a turn of this role as its last. */
export function turnLimitFor(role: Role): number {
  return MAX_TURNS_PER_SESSION + (role === "USER" ? 0 : TURNS_TO_FINISH);
}

export function summaryRule(field: string, text: Optional<string>): Rule {
  return lengthRule(field, text, MAX_TURN_LENGTH);
}

export function stateRule(state: StateEntries): Rule {
  return lengthRule("state", jsonOf(state), MAX_STATE_LENGTH);
}

function patchRule(patch: unknown): Rule {
  const isObject = (toJson(patch) ?? "{}").startsWith("{");
  return isObject ? stateRule(toPatch(patch ?? {}).set) : rule("state", "must be a JSON object", false);
}

/** A caller may say that the session is a customer's or a guest's, but not both. */
export function ownerRule(input: {
  readonly customerId?: Optional<string>;
  readonly asGuest?: Optional<boolean>;
}): Rule {
  return rule("asGuest", "cannot go with a customerId", !(input.asGuest && input.customerId));
}

export function sessionRules(
  session: Partial<SessionTexts> & {
    readonly sessionId?: Optional<string>;
    readonly customerId?: Optional<string>;
  },
): Rule[] {
  return [
    idRule("sessionId", session.sessionId),
    idRule("customerId", session.customerId),
    pageContextRule(session.pageContext),
    patchRule(session.state),
  ];
}

export function windowRules(window: {
  readonly maxTurns?: Optional<number>;
  readonly maxTokens?: Optional<number>;
}): Rule[] {
  return [
    pageSizeRule("maxTurns", window.maxTurns),
    rangeRule("maxTokens", window.maxTokens, 1, MAX_GRAPHQL_INT),
  ];
}

export function fileCountRule(count: number): Rule {
  return sizeRule("attachments", count, MAX_FILES_PER_TURN, "files");
}

export function fileSizeRule(size: number): Rule {
  if (size < 1) return rule("An attachment", "may not be empty", false);
  return rule(
    "An attachment",
    `may hold ${fileLimitInWords()}, not ${digits(size)} bytes`,
    size <= MAX_FILE_BYTES,
  );
}

function fileIdRule(id: string): Rule {
  return rule("An attachment's id", "must be the SHA-256 of its bytes, in lower-case hex", isFileId(id));
}

export function fileLabelRules(file: Pick<AttachmentInput, "mediaType" | "name">): Rule[] {
  return [
    rule(
      "An attachment's mediaType",
      "must be a type such as image/png, in lower case",
      isMediaType(file.mediaType),
    ),
    lengthRule("An attachment's name", file.name, MAX_FILE_NAME_LENGTH),
  ];
}

export function uploadRules(given: readonly FileInput[]): Rule[] {
  const files = [...given];
  const count = fileCountRule(files.length);
  if (!count.holds) return [count];
  return files.map((file) => fileIdRule(file.id)).concat(files.map((file) => fileSizeRule(file.size)));
}

/** A file that was not kept can be over the limit. */
function attachmentRules(files: AttachmentInput[]): Rule[] {
  const count = fileCountRule(files.length);
  if (!count.holds) return [count];
  let rules: Rule[] = [];
  for (const file of files) {
    const size = file.notKept
      ? rangeRule("An attachment's size", file.size, 1, MAX_GRAPHQL_INT)
      : fileSizeRule(file.size);
    rules = rules.concat([fileIdRule(file.id), size]).concat(fileLabelRules(file));
  }
  return rules;
}

export function usageRules(usage: Optional<UsageInput>): Rule[] {
  if (!isGiven(usage)) return [];
  const names = typeof usage === "object" ? Object.keys(usage) : [""];
  const counts = ["inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens"];
  const unknown = names.filter((name) => name !== "model" && counts.indexOf(name) < 0);
  return [
    rule("usage", `may hold only model, ${counts.join(", ")}`, unknown.length === 0),
    idRule("usage.model", usage.model),
  ].concat(
    counts.map((name) => rangeRule(`usage.${name}`, usage[name as "inputTokens"], 0, MAX_GRAPHQL_INT)),
  );
}

/** `nativeBytes` is the size of `native` as JSON, which APPSYNC_JS and Node measure in different ways. */
export function turnRules(turn: TurnFields & { readonly responseId: string }, nativeBytes: number): Rule[] {
  const calls = [...(turn.toolCalls ?? [])];
  const count = sizeRule("toolCalls", calls.length, MAX_TOOL_CALLS, "calls");
  // APPSYNC_JS would stop a loop over a very long list with an error of its own.
  if (!count.holds) return [count];
  const files = [...(turn.attachments ?? [])];
  const brokenByFiles = attachmentRules(files).filter((each) => !each.holds);
  if (brokenByFiles.length > 0) return brokenByFiles;
  const texts = `content, toolCalls${files.length > 0 ? ", the attachments' records" : ""} and metadata together`;
  const isAboutCall = turn.role === "TOOL" && !!turn.toolCallId;
  const ids = turnFields()
    .filter((field) => field.kind === "id")
    .map((field) => idRule(field.name, turn[field.name] as Optional<string>));
  return [idRule("responseId", turn.responseId), sizeRule("native", nativeBytes, MAX_NATIVE_BYTES, "bytes")]
    .concat(ids)
    .concat(usageRules(turn.usage))
    .concat(idListRules("pausedCalls", turn.pausedCalls))
    .concat(idListRules("refusedFiles", turn.refusedFiles))
    .concat([rule("approval", "needs the role TOOL and a toolCallId", !turn.approval || isAboutCall)])
    .concat(calls.map((call) => idRule("toolCalls.id", call.id)))
    .concat([lengthRule(texts, textOf(bodyOf(turn)), MAX_TURN_LENGTH)]);
}

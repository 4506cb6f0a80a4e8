// Whether AppSync and the local runtime agree, apart from what each run makes afresh: times and random ids.

import type { EvaluateCodeResponse } from "@aws-sdk/client-appsync";
import type { Evaluation } from "../../../local/appsync/evaluate.js";
import { isObject, parseJson } from "../../../local/appsync/json.js";

/** AWS refuses a request from a clock that is further out than this. */
const CLOCK_SKEW_MS = 300_000;
const SHOWN_LENGTH = 120;

/** A UUID, or a part of one: the end of a turn's id, or a nonce. */
const RANDOM = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<=\d{13}-\d{5}-)[0-9a-f]{8}|"[0-9a-f]{12}"/g;
/** A new session's key in the list of sessions, which follows from the millisecond of its start. */
const LIST_KEY = /^"S\d"$/;
/** ISO 8601, or epoch milliseconds or seconds. */
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z|(?<!\d)(?:\d{13}|\d{10})(?!\d)/g;

function millisecondsOf(time: string): number {
  if (time.endsWith("Z")) return Date.parse(time);
  return Number(time.length === 10 ? `${time}000` : time);
}

function isSameLeaf(local: unknown, remote: unknown): boolean {
  const [ours = "", theirs = ""] = [local, remote].map((leaf) =>
    JSON.stringify(leaf ?? null)
      .replace(RANDOM, "id")
      .replace(LIST_KEY, "key"),
  );
  const shapeOf = (text: string): string => text.replace(TIME, (time) => "0".repeat(time.length));
  if (shapeOf(ours) !== shapeOf(theirs)) return false;
  const theirTimes = (theirs.match(TIME) ?? []).map(millisecondsOf);
  return (ours.match(TIME) ?? []).every(
    (time, index) => Math.abs(millisecondsOf(time) - (theirTimes[index] ?? 0)) <= CLOCK_SKEW_MS,
  );
}

function shown(value: unknown): string {
  return JSON.stringify(value ?? null).slice(0, SHOWN_LENGTH);
}

function membersOf(value: unknown): Record<string, unknown> | undefined {
  return Array.isArray(value) ? Object.fromEntries(value.entries()) : isObject(value) ? value : undefined;
}

/** A member that is null is the same as one that is absent, as it is to GraphQL. */
function differenceAt(path: string, local: unknown, remote: unknown): string | undefined {
  const [ours, theirs] = [membersOf(local), membersOf(remote)];
  if (!ours || !theirs || Array.isArray(local) !== Array.isArray(remote)) {
    return isSameLeaf(local, remote)
      ? undefined
      : `${path} is ${shown(remote)} on AppSync, and ${shown(local)} here`;
  }
  return Object.keys({ ...ours, ...theirs })
    .map((key) => differenceAt(`${path}.${key}`, ours[key], theirs[key]))
    .find(Boolean);
}

function errorOf({ error }: EvaluateCodeResponse): string | undefined {
  return error && [error.message, ...(error.codeErrors ?? []).map(({ value }) => value)].join(" ").trim();
}

/** The first difference, in words. */
export function differenceBetween(local: Evaluation, remote: EvaluateCodeResponse): string | undefined {
  const error = errorOf(remote);
  if ("error" in local) {
    if (error === undefined)
      return `it succeeds on AppSync, and fails here with ${shown(local.error.message)}`;
    if (error.includes(local.error.message ?? "")) return undefined;
    return `it fails with ${shown(error)} on AppSync, and with ${shown(local.error.message)} here`;
  }
  if (error !== undefined) return `it fails on AppSync alone: ${error}`;
  return (
    differenceAt("result", local.result, parseJson(remote.evaluationResult ?? "null")) ??
    differenceAt("stash", local.stash, parseJson(remote.stash ?? "{}"))
  );
}

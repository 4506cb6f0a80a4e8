// Reads from the memory's API, with the customer's token.

import { type ArgsOf, documentOf, type ResultOf } from "../../model/documents.js";
import type { Access } from "../protocol.js";
import { ChatError } from "./errors.js";

const READ_MS = 20_000;
/** Each means that the token no longer fits the session, so the handler must be asked again. */
const STALE = ["Unauthorized", "SessionNotFound", "SessionExpired", "SessionIdConflict"];

interface Payload<Result> {
  readonly data?: Record<string, Result | null> | null;
  readonly errors?: readonly { readonly errorType?: string }[];
}

export async function read<Field extends "updates" | "attachmentUrls">(
  { graphqlUrl, token }: Access,
  field: Field,
  variables: ArgsOf<Field>,
): Promise<ResultOf<Field>> {
  const response = await fetch(graphqlUrl, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: token },
    body: JSON.stringify({ query: documentOf(field), variables }),
    signal: AbortSignal.timeout(READ_MS),
  });
  if (response.status === 401) throw new ChatError("changed", "The API refused the token.");
  const { data, errors } = (await response.json()) as Payload<ResultOf<Field>>;
  const result = data?.[field];
  if (result) return result;
  const type = errors?.[0]?.errorType ?? String(response.status);
  throw new ChatError(STALE.includes(type) ? "changed" : "unavailable", `The API answered ${type}.`);
}

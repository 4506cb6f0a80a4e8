import type { Subject } from "../../../model/erasure.js";
import { BAD_TOKEN } from "../../../model/errors.js";
import { Refusal } from "../../shared/refusal.js";
import { keyedHash } from "../keyed-hash.js";

/** The last thing that a page held. */
export interface Position {
  readonly sessionId: string;
  readonly generation: number;
  /** An item's sort key, or "" for the session itself. */
  readonly sk: string;
}

const TOKEN_FORMAT = "export-1";

async function signed(subject: Subject, payload: string): Promise<string> {
  return `${payload}.${await keyedHash(TOKEN_FORMAT, subject.kind, subject.id, payload)}`;
}

/** Signed together with its subject, so that it works for no other export. */
export function toToken(subject: Subject, position: Position): Promise<string> {
  return signed(subject, Buffer.from(JSON.stringify(position)).toString("base64url"));
}

export async function fromToken(subject: Subject, token: string): Promise<Position> {
  const [payload = ""] = token.split(".");
  if (token !== (await signed(subject, payload))) throw new Refusal(BAD_TOKEN);
  return JSON.parse(Buffer.from(payload, "base64url").toString()) as Position;
}

import { createHmac } from "node:crypto";
import { HASH_WIDTH, type Subject } from "../../model/erasure.js";
import { secretIn } from "../shared/secret.js";

/** Keyed, because a plain hash of an email address or a customer number is undone by guessing. */
export async function keyedHash(...parts: string[]): Promise<string> {
  const key = await secretIn("HASH_KEY_SECRET");
  return createHmac("sha256", key).update(JSON.stringify(parts)).digest("hex").slice(0, HASH_WIDTH);
}

export function hashOf(subject: Subject): Promise<string> {
  return keyedHash(subject.kind, subject.id);
}

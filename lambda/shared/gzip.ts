import { createHash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Packed } from "../../model/items.js";

const GZIP_HEADER_BYTES = 10;
const BLOCK_TYPE_BITS = 0b110;

/** zlib stores what it cannot shrink as it is, such as a short message in Japanese. */
function isStoredRaw(gzipped: Buffer): boolean {
  return (gzipped.readUInt8(GZIP_HEADER_BYTES) & BLOCK_TYPE_BITS) === 0;
}

function escapeNonAscii(json: string): string {
  return json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Gzips attributes so that none of their text can be read in the result. */
export function pack(attributes: object): { packed: Buffer; digest: string } {
  const json = JSON.stringify(attributes);
  const gzipped = gzipSync(json);
  return {
    packed: isStoredRaw(gzipped) ? gzipSync(escapeNonAscii(json)) : gzipped,
    digest: createHash("sha256").update(json).digest("base64url").slice(0, 22),
  };
}

export function unpack(packed: Uint8Array): object {
  return JSON.parse(gunzipSync(packed).toString()) as object;
}

/** An item as the SDK read it, with its gzip replaced by the attributes inside. */
export function unpackItem<Stored extends Partial<Packed>>(item: Stored): Stored {
  const packed: unknown = item.packed;
  return packed instanceof Uint8Array ? { ...item, ...unpack(packed), packed: undefined } : item;
}

import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import type { Item } from "./attribute-values.js";

export interface PageTokens {
  seal(lastKey: Item): string;
  /** Undefined unless the same owner sealed the token. */
  open(token: unknown): Item | undefined;
}

const CIPHER = "aes-256-gcm";
const IV_BYTES = 12;
const TAG_BYTES = 16;

/** The key comes from the owner's name, so tokens survive a restart. They are opaque, not secret. */
export function pageTokens(owner: string): PageTokens {
  const key = createHash("sha256").update(owner).digest();
  return {
    seal(lastKey) {
      const iv = randomBytes(IV_BYTES);
      const cipher = createCipheriv(CIPHER, key, iv);
      const sealed = [iv, cipher.update(JSON.stringify(lastKey)), cipher.final(), cipher.getAuthTag()];
      return Buffer.concat(sealed).toString("base64");
    },
    open(token) {
      if (typeof token !== "string") return undefined;
      const bytes = Buffer.from(token, "base64");
      if (bytes.toString("base64") !== token) return undefined;
      try {
        const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_BYTES), {
          authTagLength: TAG_BYTES,
        });
        decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
        const plain = Buffer.concat([
          decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)),
          decipher.final(),
        ]);
        return JSON.parse(plain.toString()) as Item;
      } catch {
        return undefined;
      }
    },
  };
}

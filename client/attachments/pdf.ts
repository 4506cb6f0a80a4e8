// What would make a model's API refuse a PDF, and with it every prompt until the file has left the window.
// PDF.js cannot do this: it is asynchronous, unlike a prompt, adds 1.4 MB, and no longer loads on Node 20.

import { inflateSync } from "node:zlib";
import { viewOf } from "./contents.js";

export interface PdfFacts {
  readonly isEncrypted: boolean;
  /** At least one. A page that a later edit replaced counts twice. */
  readonly pages: number;
  /** It names a font. A scan has only pictures. */
  readonly hasText: boolean;
}

/** A stranger's file may unpack to any size, or hold any number of streams. */
const MAX_UNPACKED_BYTES = 32_000_000;
const MAX_STREAMS = 1000;

const PAGE = /\/Type\s*\/Page\b/g;
/** It is in the trailer, which is never packed. */
const ENCRYPTION = /\/Encrypt(\s+\d+\s+\d+\s+R|\s*<<)/;

/** Each prompt asks again. */
const known = new WeakMap<Uint8Array, PdfFacts>();

/** Since PDF 1.5 a page's dictionary is usually inside a deflated object stream. */
function unpacked(file: Buffer): string {
  let [text, at, room] = ["", 0, MAX_UNPACKED_BYTES];
  for (let count = 0; count < MAX_STREAMS; count++) {
    for (const mark of ["/ObjStm", "stream", "\n"]) if (at >= 0) at = file.indexOf(mark, at);
    if (at < 0) break;
    try {
      const objects = inflateSync(file.subarray(at + 1), { maxOutputLength: room });
      room -= objects.length;
      text += objects.toString("latin1");
    } catch {
      break;
    }
  }
  return text;
}

export function pdfFactsOf(bytes: Uint8Array): PdfFacts {
  let facts = known.get(bytes);
  if (!facts) {
    const file = viewOf(bytes);
    const text = file.toString("latin1") + unpacked(file);
    facts = {
      isEncrypted: ENCRYPTION.test(text),
      pages: text.match(PAGE)?.length ?? 1,
      hasText: text.includes("/BaseFont") || text.includes("/Type3"),
    };
    known.set(bytes, facts);
  }
  return facts;
}

// A search finds a file by its name and its kind, and never by what it holds.

import { tokensOf } from "../../client/sizes.js";
import { labelOf, type StoredAttachment } from "../../model/attachments.js";
import { hitsIn, type Query } from "./query.js";

/** What someone might call a file without knowing its name. */
const ANY_FILE = "file attachment ファイル 添付";
const IMAGE = "photo picture screenshot 写真 画像";
const OTHER = "document 書類";

export function wordsFor({ name = "", mediaType }: StoredAttachment): string {
  return `${name} ${mediaType} ${ANY_FILE} ${mediaType.startsWith("image/") ? IMAGE : OTHER}`;
}

export function tokensOfLabels(files: readonly StoredAttachment[]): number {
  return files.reduce((total, file) => total + tokensOf(labelOf(file)), 0);
}

/** As many as can be named in `maxTokens`, in their order. Those whose names match best are kept first. */
export function filesWithin(
  files: readonly StoredAttachment[],
  query: Query,
  maxTokens: number,
): StoredAttachment[] {
  const matches = (file: StoredAttachment): number => hitsIn(labelOf(file), query).counts.size;
  const kept: StoredAttachment[] = [];
  for (const file of files.toSorted((a, b) => matches(b) - matches(a))) {
    if (tokensOfLabels([...kept, file]) <= maxTokens) kept.push(file);
  }
  return files.filter((file) => kept.includes(file));
}

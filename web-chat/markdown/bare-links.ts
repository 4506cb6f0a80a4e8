// Markdown ends a bare address at the next space, and Japanese has none: in "https://shop.example/helpをご覧ください。"
// the link would take the whole sentence. So a mark that counts as a space is put after each address for the
// parser's sake, and taken out of what it gives.

/** Scripts that put no spaces between words, for a character class. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}`;

const END = "\ufeff";

const OUTSIDE = String.raw`${UNSPACED}\p{sc=Hangul}\u2010-\u2027\u3001-\u303f\uff01-\uff65`;
/** A noun straight after a slash or an equals sign belongs to the address, as in /wiki/漫画. */
const NOUN_INSIDE = String.raw`(?<=[/=])[\p{sc=Han}\p{sc=Katakana}ー]+`;
const ADDRESS = new RegExp(String.raw`(?:https?://|www\.)(?:[^\s${OUTSIDE}]|${NOUN_INSIDE})+`, "giu");

export function withEndsMarked(markdown: string): string {
  return markdown.replace(ADDRESS, (address, at: number) =>
    /\S/.test(markdown.charAt(at + address.length)) ? address + END : address,
  );
}

/** Cuts plain text around its web addresses, which come at the odd places. Punctuation after one stays text. */
export function splitAtAddresses(text: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (const { 0: found, index } of text.matchAll(ADDRESS)) {
    const address = /^https?:\/\/.*[^.,:;!?'")\]>]/iu.exec(found)?.[0];
    if (!address) continue;
    pieces.push(text.slice(from, index), address);
    from = index + address.length;
  }
  return [...pieces, text.slice(from)];
}

interface Node {
  value?: string;
  url?: string;
  children?: Node[];
}

/** Code and written-out links get marks too, and must come out as they went in. */
export function removeEndMarks(node: Node): void {
  node.value &&= node.value.replaceAll(END, "");
  node.url &&= node.url.replaceAll(END, "");
  node.children?.forEach(removeEndMarks);
}

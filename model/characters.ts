const SIXTEEN = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/**
 * The characters of a text of up to 256. APPSYNC_JS has no counting loop, and AWS does not say what its `split`
 * makes of an empty separator.
 */
export function charactersOf(text: string): string[] {
  const characters: string[] = [];
  for (const row of SIXTEEN) {
    if (row * 16 >= text.length) break;
    for (const column of SIXTEEN) {
      if (row * 16 + column < text.length) characters.push(text.charAt(row * 16 + column));
    }
  }
  return characters;
}

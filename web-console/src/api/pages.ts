export interface Page<Item> {
  readonly items: readonly Item[];
  readonly nextToken: string | null;
}

/** At least `wanted` items, if there are so many. A page can be short, or empty, though more follow. */
export async function firstItems<Item>(
  readPage: (nextToken: string | null) => Promise<Page<Item>>,
  wanted: number,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let nextToken: string | null = null;
  do {
    const page: Page<Item> = await readPage(nextToken);
    items.push(...page.items);
    nextToken = page.nextToken;
  } while (nextToken && items.length < wanted);
  return { items, nextToken };
}

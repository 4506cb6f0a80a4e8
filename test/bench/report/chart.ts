import { type Cost, FLOOR, OURS } from "../results.js";
import { LENGTHS } from "../turns.js";
import { atTurns, byLength, figure, storesIn } from "./cells.js";
import { dollarsOf } from "./dollars.js";

const [WIDTH, LEFT, RIGHT, TOP, ROW, BAR, GROUP_GAP] = [760, 210, 70, 76, 22, 16, 18];
const INK = "#1f2328";
const OUR_PARTS = [
  { part: "table", label: "DynamoDB", fill: "#0b4f9e" },
  { part: "appSync", label: "AppSync", fill: "#4c9be8" },
  { part: "summaries", label: "Summaries", fill: "#e08a00" },
] as const;
const OTHERS = { part: "table", label: "Others: DynamoDB alone", fill: "#9aa4af" } as const;

const text = (x: number, y: number, words: string, style = "") =>
  `<text x="${x.toFixed(1)}" y="${y + BAR - 3}"${style && ` ${style}`}>${words}</text>`;
const box = (x: number, y: number, width: number, fill: string) =>
  `<rect x="${x.toFixed(1)}" y="${y}" width="${width.toFixed(1)}" height="${BAR}" fill="${fill}"/>`;

function bar(cost: Cost, y: number, pixelsPerDollar: number) {
  const dollars = dollarsOf(cost);
  const parts = cost.store === OURS ? OUR_PARTS : [OTHERS];
  let x = LEFT;
  const boxes = parts.map(({ part, fill }) => {
    const width = dollars[part] * pixelsPerDollar;
    return box((x += width) - width, y, width, fill);
  });
  return [...boxes, text(x + 6, y, `$${figure(dollars.total, 2)}`)];
}

/** Each store's bill as a bar, in a group for each length, all on one linear scale. */
export function drawChart(costs: Cost[]) {
  const stores = storesIn(costs);
  const pixelsPerDollar = (WIDTH - LEFT - RIGHT) / Math.max(...costs.map((cost) => dollarsOf(cost).total));
  const groupTop = (group: number) => TOP + group * (stores.length * ROW + GROUP_GAP);
  const groups = LENGTHS.flatMap((turns, group) => [
    text(16, groupTop(group), atTurns(turns), 'font-weight="bold"'),
    ...stores.flatMap((store, row) => {
      const [y, cost] = [groupTop(group) + row * ROW, byLength(costs, store)[group]];
      return [
        text(LEFT - 8, y, store === FLOOR ? "Floor (bare calls)" : store, 'text-anchor="end"'),
        ...(cost ? bar(cost, y, pixelsPerDollar) : [text(LEFT, y, "fails before this", 'fill="#b42318"')]),
      ];
    }),
  ]);
  const legend = [...OUR_PARTS, OTHERS].flatMap(({ label, fill }, at) => [
    box(LEFT + at * 110, 44, BAR, fill),
    text(LEFT + at * 110 + BAR + 6, 44, label),
  ]);
  const title = "US dollars for a million exchanges, by the conversation's length";
  const height = groupTop(LENGTHS.length);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" height="${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${INK}">`,
    `<title>${title}</title>`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    text(16, 14, title, 'font-size="16" font-weight="bold"'),
    ...legend,
    ...groups,
    "</svg>\n",
  ].join("\n");
}

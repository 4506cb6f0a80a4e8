import { DEFAULT, type Replay, SLIDING, WHOLE } from "../results.js";
import { figure, samplesIn, storesIn } from "./cells.js";
import { billOf } from "./dollars.js";

const [WIDTH, LEFT, RIGHT, TOP, ROW, BAR, GROUP_GAP] = [760, 290, 70, 76, 22, 16, 18];
const INK = "#1f2328";
const FILLS = { store: "#e08a00", ourHistory: "#0b4f9e", otherHistory: "#9aa4af" };
const LEGEND = { store: "Store", ourHistory: "Our history tokens", otherHistory: "A peer's" };

const text = (x: number, y: number, words: string, style = "") =>
  `<text x="${x.toFixed(1)}" y="${y + BAR - 3}"${style && ` ${style}`}>${words}</text>`;
const box = (x: number, y: number, width: number, fill: string) =>
  `<rect x="${x.toFixed(1)}" y="${y}" width="${width.toFixed(1)}" height="${BAR}" fill="${fill}"/>`;

function bar(replay: Replay, y: number, pixelsPerDollar: number) {
  const { store, history, total } = billOf(replay);
  const fill = [DEFAULT, SLIDING].includes(replay.store) ? FILLS.ourHistory : FILLS.otherHistory;
  return [
    text(LEFT - 8, y, replay.store, 'text-anchor="end"'),
    box(LEFT, y, store * pixelsPerDollar, FILLS.store),
    box(LEFT + store * pixelsPerDollar, y, history * pixelsPerDollar, fill),
    text(LEFT + total * pixelsPerDollar + 6, y, `$${figure(total, 0)}`),
  ];
}

/** Each store's bill as a bar, in a group for each sample, all on one linear scale. */
export function drawChart(all: Replay[]) {
  const replays = all.filter(({ store }) => store !== WHOLE);
  const samples = samplesIn(replays);
  const pixelsPerDollar = (WIDTH - LEFT - RIGHT) / Math.max(...replays.map((replay) => billOf(replay).total));
  const groupTop = (group: number) => TOP + group * (storesIn(replays).length * ROW + GROUP_GAP);
  const groups = samples.flatMap((sample, group) => [
    text(16, groupTop(group), sample, 'font-weight="bold"'),
    ...replays
      .filter((replay) => replay.sample === sample)
      .flatMap((replay, row) => bar(replay, groupTop(group) + row * ROW, pixelsPerDollar)),
  ]);
  const legend = Object.entries(LEGEND).flatMap(([part, label], at) => [
    box(LEFT + at * 150, 44, BAR, FILLS[part]),
    text(LEFT + at * 150 + BAR + 6, 44, label),
  ]);
  const title = "Store plus history tokens, in US dollars for a million exchanges, with prompt caching";
  const height = groupTop(samples.length);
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

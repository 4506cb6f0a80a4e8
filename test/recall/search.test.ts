import fc from "fast-check";
import { expect, test } from "vitest";
import { Search } from "../../lambda/recall/search.js";
import { sizeOf } from "../../client/sizes.js";
import { turnIdOf } from "../../model/keys.js";
import { itemsOf, search } from "./measure.js";

const said = (...contents: string[]) => itemsOf(contents.map((content) => ({ content })));

function bestOf(contents: string[], query: string) {
  const { turns, matchIds } = search(said(...contents), query);
  return turns.find((turn) => turnIdOf(turn) === matchIds[0])?.content;
}

const TALK = [
  "My order is A-7731.",
  "My other order is A-7732, and a third is B-7731.",
  "注文番号はＣ－５５０１です。",
  "配送先は東京都渋谷区神南です。",
  "ベルセルクの新刊はありますか。",
  "猫を飼っています。",
  "名前はさくらです。",
  "We were painting the café.",
  "Write to aiko@example.com",
  "Call 090-1234-5678.",
  "Do you have It?",
  "배송지는 서울입니다",
];

test.each([
  ["A-7731", 0],
  ["what happened to a7731?", 0],
  ["Ａー７７３１の状況", 0],
  ["7732", 1],
  ["B-7731", 1],
  ["C-5501", 2],
  ["渋谷", 3],
  ["配送先はどこですか", 3],
  ["ﾍﾞﾙｾﾙｸ", 4],
  ["猫", 5],
  ["さくら", 6],
  ["painted", 7],
  ["CAFE", 7],
  ["aiko@example.com", 8],
  ["09012345678", 9],
  ["It", 10],
  ["서울", 11],
])("%s finds its turn first", (query, position) => {
  expect(bestOf(TALK, query)).toBe(TALK[position]);
});

test.each(["naruto", "?!", "what is the weather", "天気ですか"])("%s finds nothing", (query) => {
  expect(search(said(...TALK), query).turns).toEqual([]);
});

test.each([
  ["A-7731", "ID:A-7731", "B-7731"],
  ["A-7731", "A-7731/A-7732", "B-7731"],
  ["A7731", "orders/A-7731/status", "B-7731"],
  ["07700900123", "Call 07700 900123", "Hello"],
  ["(415) 555 0134", "Call 4155550134", "Hello"],
  ["12800", "It was ¥12,800", "Hello"],
  ["12,800", "12800円でした", "Hello"],
  ["ABCDEF", "Booking ABC-DEF", "Hello"],
])("%s finds %s, however it is punctuated", (query, wanted, other) => {
  expect(bestOf([wanted, "a", "b", "c", other], query)).toBe(wanted);
});

test.each(["渋谷", "refund"])("%s is found behind the escapes of a tool's JSON", (query) => {
  const json = String.raw`{"shop":"\u6e0b\u8c37","note":"Late.\nRefund given."}`;
  const turns = itemsOf([
    { role: "ASSISTANT", tool_calls: [{ id: "c", name: "note", arguments: json }] },
    { role: "TOOL", content: json },
  ]);
  expect(search(turns, query).matchIds).toHaveLength(2);
});

test("in a small budget, the question does not shut out a long turn that answers it", () => {
  const long = `My order A-7731 ${"is late and I am sad. ".repeat(30)}`;
  const { turns } = search(said(long, "a", "b", "c", "A-7731?"), "A-7731", 100);
  expect(turns[0].content).toMatch(/^My order A-7731 is late/);
});

test("an answer comes with the question that matched, in the order that they were said", () => {
  const filler = Array<string>(5).fill("Okay.");
  const { turns, matchIds } = search(said(...filler, "Which colour?", "Teal.", ...filler), "colour", 20);
  expect(turns.map(({ content }) => content)).toEqual(["Okay.", "Which colour?", "Teal."]);
  expect(matchIds).toEqual([turnIdOf(turns[1])]);
});

test("of two equal turns the newer wins", () => {
  const [older, newer] = ["Leeds", "Otley"].map(
    (town) => `Send the parcel to my address in ${town}, if you can.`,
  );
  const { turns } = search(said(older, "a", "b", "c", newer), "address", 20);
  expect(turns.map(({ content }) => content)).toEqual([newer]);
});

test.each(["so and so ", "それから"])(
  "a long turn of %j is cut down to its match, wherever that lies",
  (filler) => {
    for (let before = 300; before < 400; before += 3) {
      const { turns } = search(said(`${filler.repeat(before)}A-7731 ${filler.repeat(300)}`), "A-7731");
      expect(turns[0].content).toMatch(/^….{20,}A-7731.{20,}…$/);
    }
  },
);

test("any turns and any query give well-formed text within the budget", () => {
  const piece = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom(" order ", "注文".repeat(99), "🙂".repeat(99), "x".repeat(999)),
  );
  const text = fc.array(piece).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(fc.array(text), text, fc.integer({ min: 20, max: 900 }), (contents, query, maxTokens) => {
      const { turns } = search(said("order", ...contents), `order ${query}`, maxTokens);
      expect(turns.reduce((total, turn) => total + sizeOf(turn).tokens, 0)).toBeLessThanOrEqual(maxTokens);
      for (const { content } of turns) expect(content).not.toMatch(/\p{Surrogate}/u);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a search that runs out of time says so", async () => {
  const turns = async function* () {
    yield* said("order");
  };
  expect(await new Search("order", 850).read(turns(), 0)).toBe(false);
  expect(await new Search("order", 850).read(turns(), Infinity)).toBe(true);
});

const file = (name: string | undefined, mediaType: string) => ({ id: "f", name, mediaType, size: 1 });

test.each([
  ["receipt", 0],
  ["the PDF", 0],
  ["IMG_2041", 4],
  ["photo", 4],
  ["写真", 4],
])("%s finds the turn that had only a file", (query, position) => {
  const items = itemsOf([
    { attachments: [file("receipt-march.pdf", "application/pdf")] },
    ...["a", "b", "c"].map((content) => ({ content })),
    { attachments: [file("IMG_2041.jpg", "image/jpeg"), file(undefined, "image/png")] },
  ]);
  expect(search(items, query).matchIds).toEqual([turnIdOf(items[position])]);
});

test("files' names count towards the budget, and the one that matches is kept", () => {
  const attachments = [..."abcdefghi", "receipt"].map((name) =>
    file(`${name} ${"long ".repeat(12)}`, "text/csv"),
  );
  const [turn] = search(itemsOf([{ content: "word ".repeat(300), attachments }]), "receipt", 60).turns;
  expect(turn.attachments).toEqual([attachments.at(-1)]);
  expect(turn.tokens).toBeLessThanOrEqual(60);
});

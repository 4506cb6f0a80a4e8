import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, test } from "vitest";
import { shownId as printedId } from "../../cli/terminal.js";
import { matchesExactly } from "../../web-console/src/state/comparable.js";
import { restored } from "../../web-console/src/state/discards.js";
import { BLANK_DRAFT } from "../../web-console/src/state/draft-storage.js";
import { repeatFinder } from "../../web-console/src/state/repeats.js";
import {
  customerName,
  idInGuestName,
  idShownAs,
  isNearMatch,
  respellingsOf,
  shownId,
} from "../../web-console/src/ui/ids.js";
import { BotBubble } from "../../web-chat/markdown/bot-bubble.js";

describe("an id", () => {
  test.each([
    ["kenji", "kenji", "kenji"],
    ["山田-1", "山田-1", "山田-1"],
    ["kenji ", "kenji␣", '"kenji "'],
    ["ken\u200bji", "ken⟨U+200B⟩ji", '"ken\\u200bji"'],
    ["山田\u3000", "山田⟨U+3000⟩", '"山田\\u3000"'],
    ["jose\u0301", "jose⟨U+0301⟩", '"jose\\u0301"'],
    ["a\u{e0041}", "a⟨U+E0041⟩", '"a\\udb40\\udc41"'],
    ['"a"', '"a"', '"\\"a\\""'],
  ])("%j is %s in the console and %s in a terminal", (id, shown, printed) => {
    expect([shownId(id), printedId(id)]).toEqual([shown, printed]);
  });

  test("is never written as another is", () => {
    const unit = fc.constantFrom("a", " ", "␣", "⟨", "⟩", "U+200B", "\u200b", "\u00a0", "😀");
    const property = fc.property(fc.string({ unit }), (id) => void expect(idShownAs(shownId(id))).toBe(id));
    fc.assert(property, { seed: 20 });
  });

  test.each([
    ["kenji", "kenji "],
    ["kenji ", "kenji"],
    ["kenji␣", "kenji "],
    ["KENJI", "kenji"],
    ["ｋｅｎｊｉ\u3000", "kenji"],
    ["kenji\u200b", "kenji"],
  ])("typed as %j leads to %j", (typed, other) => {
    expect(isNearMatch(typed, other)).toBe(true);
    expect(respellingsOf(typed)).toContain(other);
    expect(respellingsOf(typed)).not.toContain(typed);
  });

  test("of a guest is short only if a list of handoffs leads back to it", () => {
    const guest = { customerId: null, sessionId: "web-7c41e9 " };
    expect(idInGuestName(customerName(guest))).toBe("c41e9 ");
    expect(idInGuestName(customerName({ ...guest, handoff: null }))).toBe(guest.sessionId);
    expect(idInGuestName(customerName({ ...guest, customerId: "Guest c41e9" }))).toBeUndefined();
  });
});

test.each([
  ["My card is 4111 1111 1111 1234", "I charged 4111-1111-1111-1234.", "4111-1111-1111-1234"],
  [
    "カードは４１１１１１１１１１１１１２３４です",
    "Is 4111 1111 1111 1234 12/27 right?",
    "4111 1111 1111 1234",
  ],
  ["It is 4111111111111234", "The card ending in 1234 was declined.", "1234"],
  ["Call (415) 555-0134", "sms to 4155550134", "4155550134"],
  ["mail Kenji.S@example.test", "Sent to kenji.s@example.test!", "kenji.s@example.test"],
  ["hi, this is kenji sato", "Thanks, Kenji! How can I help?", "Kenji"],
  ["山田太郎です。", "山田様、ありがとうございます。", "山田"],
  ["住所は東京都渋谷区神南です", "東京都渋谷区神南へ送ります", "東京都渋谷区神南"],
  ["my password is hunter2", "Never share hunter2.", "hunter2"],
  ["swordfish", "You wrote swordfish.", "swordfish"],
  ["i live above the bakery on the hill", "So: above the bakery on the hill?", "the bakery on the hill"],
  ["My card is 4111 1111 1111 1234", "My order 9876 is late. Is the card fine?", undefined],
  ["注文した本が届きません", "ご注文を確認します", undefined],
])("%j is repeated in %j as %j", (original, other, expected) => {
  const repeat = repeatFinder(original)(other);
  expect(repeat?.text.slice(repeat.start, repeat.end)).toBe(expected);
});

test.each([
  ["ORD-12345", "About ord12345, please", true],
  ["ORD-12345", "注文ＯＲＤー１２３４５です", true],
  ["12345", "ORD-12345", true],
  ["refund order", "The order was refunded", true],
  ["ORD-12345", "ORD-99999", false],
  ["ORD-12345", "ORD-123456", false],
  ["ORD-12345", "INV-12345 and ORD-1", false],
  ["c++ (vol", "C++ volume", true],
])("a search for %j exactly matches %j: %s", (query, text, expected) => {
  expect(matchesExactly(text, query)).toBe(expected);
});

test.each([
  ["https://shop.example.test/helpをご覧ください。", ["https://shop.example.test/help"]],
  ["（https://a.test/x）とhttps://b.test/、どうぞ", ["https://a.test/x", "https://b.test/"]],
  ["詳細は**https://a.test/x**をどうぞ", ["https://a.test/x"]],
  ["https://a.test/wiki/漫画を見て", ["https://a.test/wiki/漫画"]],
  ["https://a.test/help를 보세요", ["https://a.test/help"]],
  ["[本](https://a.test/進撃の巨人) `https://a.test/xを`", ["https://a.test/進撃の巨人"]],
  ["See https://a.test/café?x=1.", ["https://a.test/café?x=1"]],
])("the links in %j are %j", (text, links) => {
  const html = renderToStaticMarkup(createElement(BotBubble, { text }));
  expect([...html.matchAll(/href="(.*?)"/g)].map(([, href]) => decodeURI(href))).toEqual(links);
  expect(html).not.toMatch(/\ufeff|\*\*/);
  expect(html).toContain(text.replace(/[`.]$/, "").slice(-2));
});

test("an undone discard keeps what was typed since, and sends and saves nothing by itself", () => {
  const discarded = {
    ...BLANK_DRAFT,
    draft: "Old",
    unsent: [{ responseId: "r", content: "Stuck", claimedAt: "then" }],
    unsavedNotes: [{ noteId: "n", text: "Note" }],
  };
  expect(restored(discarded, { ...BLANK_DRAFT, draft: "New" })).toEqual({
    draft: "Old\n\nNew",
    files: [],
    unsent: [{ responseId: "r", content: "Stuck" }],
    noteDraft: "Note",
    unsavedNotes: [],
  });
});

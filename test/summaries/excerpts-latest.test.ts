import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Excerpts } from "../../lambda/summaries/excerpts/excerpts.js";
import type { Message } from "../../lambda/summaries/excerpts/passages.js";
import { restatementsOf } from "../../lambda/summaries/excerpts/restatements.js";
import { toStatement } from "../../lambda/summaries/excerpts/statement.js";
import { assistant, chatter, finalText, smallTalk, user } from "./excerpts-talk.js";
import { rollingSummaries } from "./measure.js";

/** Competes for the budget, while the customer says nothing that could replace anything. */
const offers = (count: number, first: number) =>
  chatter(count, first).map(({ content }, n) => (n % 2 ? assistant(content!) : user("Okay, thanks.")));

type Said = string | Message[];
const messagesOf = (said: Said) => (typeof said === "string" ? [user(said)] : said);

/** What is said first, what is said later, and the value that each gives. */
const RESTATEMENTS: [string, string, Said, Said][] = [
  [
    "Alder",
    "Birch Cottage",
    "My address is 418 Alder Road, LS6 2QT",
    "My current address is Birch Cottage, Otley",
  ],
  ["Alder", "otley", "Please send it to 418 Alder Road, LS6 2QT.", "i live in otley"],
  ["Alder", "old mill", "I am at 418 Alder Road, LS6 2QT.", "I have moved. It is the old mill."],
  [
    "Alder",
    "by the church",
    "My address is 418 Alder Road.",
    "My address is the end house, on the green by the church.",
  ],
  ["Alder", "my office", "My address is 418 Alder Road, LS6 2QT.", "Could you deliver it to my office?"],
  [
    "Alder",
    "old mill",
    "My address is 418 Alder Road, LS6 2QT.",
    [assistant("What is your address?"), user("the old mill")],
  ],
  [
    "Alder",
    "Otley",
    [
      user("I live at 418 Alder Road, LS6 2QT."),
      assistant("Parcel PX-20931 goes to 418 Alder Road, LS6 2QT."),
    ],
    "I live in Otley.",
  ],
  [
    "Rose Villa",
    "otley",
    [assistant("Where to?"), user("Rose Villa, Hebden Bridge")],
    "my address is in otley",
  ],
  ["900123", "landline", "My phone number is 07700 900123.", "Use the landline."],
  ["900123", "496 0000", "You can reach me on 07700 900123.", "Try 0113 496 0000."],
  ["aiko@", "work email", "Write to aiko@example.com.", "Use my work email."],
  ["Tanaka", "mimi", "I am Aiko Tanaka.", "call me mimi"],
  ["Tanaka", "Sato", "My name is Aiko Tanaka.", "This is Sato."],
  ["March 14", "Friday", "I need it by March 14th, 2027.", "Friday works."],
  ["10:30", "evening", "Come at 10:30 am.", "The evening suits me."],
  ["12 copies", "one", "I want 12 copies of Berserk Deluxe.", "Just one."],
  ["12 copies", "three", "I want 12 copies of Berserk Deluxe.", "I need three."],
  ["A-88213", "B-104", "My order is A-88213.", "It is B-104."],
  ["A-88213", "from last spring", "My order is A-88213.", "The order is the one from last spring."],
  ["$250", "90 dollars", "My budget is $250.", "I can spend 90 dollars."],
  ["4242", "cash", "Charge my Visa card 4242.", "I will bring cash."],
  ["Deluxe", "paperback", "I'll take the Berserk Deluxe Edition.", "I prefer the paperback."],
  ["Gold Plus", "basic", "My plan is Gold Plus 500.", "My plan is basic."],
  ["神南", "実家", "住所は東京都渋谷区神南1-2-3です。", "今の住所は実家です。"],
  ["神南", "会社", "配送先は東京都渋谷区神南1-2-3です。", "会社に送ってください。"],
  ["神南", "つくば", "東京都渋谷区神南1-2-3に住んでいます。", "引っ越しました。つくばです。"],
  ["1234", "会社", "電話番号は090-1234-5678です。", "連絡先は会社のほうです。"],
  ["山田", "さくら", "山田太郎と申します。", "名前はさくらです。"],
  ["14日", "あさって", "3月14日に受け取ります。", "あさってでお願いします。"],
  ["12冊", "ふたつ", "ベルセルクを12冊お願いします。", "ふたつお願いします。"],
  ["A-88213", "B-104", "注文番号はA-88213です。", "Ｂ－１０４、つまりB-104です。"],
  ["ゴールド", "無料", "プランはゴールドプレミアムです。", "プランは無料のものです。"],
  ["Leeds", "Otley", "I'm in Leeds Central.", "I'm in Otley."],
  ["Acme", "Globex", "I work at Acme Holdings 24.", "I'm with Globex now."],
  ["1990", "eighty", "My date of birth is 4 May 1990.", "I was born in eighty nine."],
  ["Berserk", "naruto", "I want Berserk Deluxe 3.", "i want naruto"],
  ["Berserk", "Naruto", "Please reserve Berserk Deluxe 3.", "Naruto, please."],
  ["Volume 12", "volume 9", "I need Volume 12 of One Piece.", "volume 9 please"],
  ["Express", "standard", "Use Express 24 shipping.", "standard delivery is fine"],
  ["Shibuya", "Ueno", "I'll pick it up at the Shibuya 109 store.", "I'll collect from Ueno."],
  ["Tanaka", "Sato", "It's for Aiko Tanaka.", "Put it under Sato."],
  ["Tanaka", "Sato", "The recipient is Aiko Tanaka.", "It goes to Mrs Sato."],
  ["555-0134", "555 0199", "My number is 555-0134.", "It's 555 0199 these days."],
  ["LS6", "LS21", "Postcode LS6 2QT.", "LS21 1AA"],
  ["6 people", "four", "A table for 6 people at Luigi's.", "We will be four."],
  ["Alder", "Birch", "418 Alder Road, LS6 2QT", "Birch Cottage, Otley"],
  ["Alder", "Hauptstra", "My address is 418 Alder Road, LS6 2QT", "Home is Hauptstraße in Bonn"],
  ["Alder", "parents", "Deliver to 418 Alder Road, LS6 2QT", "My parents' place is where it should go"],
  ["SAVE20", "welcome", "My coupon is SAVE20.", "Use the code welcome"],
  ["March 14", "Christmas", "Deliver on March 14th.", "After Christmas is best."],
  ["March 14", "in a fortnight", "Deliver on March 14th.", "It can come in a fortnight."],
  ["A-88213", "seven seven", "My order is A-88213.", "I'm asking about order seven seven one"],
  ["渋谷", "梅田", "渋谷店で受け取ります。", "梅田でお願いします。"],
  ["神南", "みなとみらい", "住所は東京都渋谷区神南1-2-3です。", "現住所はみなとみらいです。"],
  ["神南", "横浜", "住所は東京都渋谷区神南1-2-3です。", "今は横浜にいます。"],
  ["神南", "実家", "東京都渋谷区神南1-2-3に送ってください。", "実家までお願いします。"],
  ["1234", "8765", "携帯は090-1234-5678です。", "080-8765-4321にかけてください。"],
  ["山田", "佐藤", "山田花子です。", "結婚して佐藤になりました。"],
  ["10時", "午後", "10時30分に伺います。", "午後に行きます。"],
  ["クレジット", "コンビニ", "クレジットカードで払います。", "コンビニ払いで。"],
  ["ベルセルク", "ナルト", "ベルセルク12巻をください。", "ナルトをお願いします。"],
  [
    "Alder",
    "Otley",
    "I live at 418 Alder Road.",
    [assistant("What is your address? I will note it."), user("Otley")],
  ],
  ["Alder", "Otley", "I live at 418 Alder Road.", [assistant("Where should we send it?"), user("Otley")]],
  ["Tanaka", "Mimi", "My name is Aiko Tanaka.", [assistant("May I have your name? Thanks!"), user("Mimi")]],
  ["Tanaka", "Sato", "My name is Aiko Tanaka.", "Sato here."],
  ["900123", "+4477", "My phone is 07700 900123.", "Try +447700111222"],
  ["March 14", "Jun 2", "I need it by March 14th, 2027.", "Jun 2 works"],
  ["14.03", "Fri", "I need it by 14.03.2027.", "Fri works"],
  [
    "神南",
    "つくば",
    "住所は東京都渋谷区神南1-2-3です。",
    [assistant("ご住所を教えてください。確認いたします。"), user("はい。つくばです。")],
  ],
  [
    "神南",
    "つくば",
    "住所は東京都渋谷区神南1-2-3です。",
    [user("引っ越しました。"), assistant("承知しました。"), user("つくばです。")],
  ],
  ["ヤマダ", "さとう", "ヤマダタロウです。", "さとうといいます。"],
  ["14日", "二十日", "3月14日にお願いします。", "二十日が都合いいです。"],
  ["1234", "８７６５", "電話は090-1234-5678です。", "０８０ー８７６５ー４３２１です。"],
  ["3冊", "一冊", "ワンピースを3冊。", "一冊で。"],
  ["神南", "横浜市", "住所は東京都渋谷区神南1-2-3です。", "横浜市でお願いします。"],
  ["神南", "中区", "東京都渋谷区神南1-2-3", "横浜市中区のほうです。"],
];

test.each([
  ["港区で本屋はありますか？", "江東区でおすすめの場所はありますか？"],
  ["住所は東京都渋谷区神南1-2-3です。", "円町駅の近くにいいお店はありますか？"],
  ["山田太郎と申します。", "以上です。"],
  ["3月14日に受け取ります。", "今日は以上です。"],
  ["ベルセルクを読んでいます。", "お世話になりました。"],
  ["クーポンを利用したいです。", "タクシーも利用します。"],
])("%s is not replaced by %s", (...texts) => {
  const statements = texts.map((text) => toStatement({ speaker: "User", text }));
  expect(restatementsOf(statements)).toEqual([[], []]);
});

describe("when a customer speaks again of the same thing", () => {
  test.each(RESTATEMENTS)("%s never shows without %s", (stale, fresh, first, second) => {
    let shown = 0;
    const fillers = fc.constantFrom(offers, chatter, smallTalk);
    fc.assert(
      fc.property(fc.nat(6), fc.nat(12), fc.nat(30), fillers, (before, between, after, filler) => {
        const lead = [
          ...filler(before, 0),
          ...messagesOf(first),
          ...filler(between, 20),
          ...messagesOf(second),
        ];
        for (const { text, turnCount } of rollingSummaries([...lead, ...filler(after + 8, 40)])) {
          if (turnCount < lead.length || !text.includes(stale)) continue;
          shown++;
          expect(text).toContain(fresh);
        }
      }),
      { seed: 3, numRuns: 8 },
    );
    expect(shown).toBeGreaterThan(0);
  });

  test("a summary that an earlier release wrote takes in the later statement", () => {
    const excerpts = Excerpts.resume({
      source: "excerpts",
      text: "Excerpts:\nUser: address is 418 Alder Road, LS6 2QT … order is A-88213.",
    });
    for (const message of [user("I live in otley."), ...offers(20, 0)]) excerpts.add(message);
    expect(excerpts.toText(0)).toMatch(/A-88213.*otley/);
  });

  test("an early id outlasts a long run of changing dates and choices", () => {
    const changes = Array.from({ length: 150 }, (_, n) => [
      user(n % 10 ? `I'll take the Series Q${n} box on March ${(n % 28) + 1}.` : "Actually, make it Friday."),
      assistant(`Noted, that is $${n}.`),
    ]);
    expect(
      finalText([
        user("My order is A-88213."),
        assistant("Order found."),
        user("Good."),
        assistant("Volume 12 is out."),
        ...changes.flat(),
      ]),
    ).toContain("A-88213");
  });

  test("a mere mention does not cost the value its place", () => {
    const mentions = Array.from({ length: 200 }, (_, n) =>
      n % 2
        ? assistant(`Chapter ${n} is out.`)
        : user(`I keep thinking about my order${" a lot".repeat(n % 7)}.`),
    );
    expect(finalText([user("My order is A-88213."), ...mentions])).toContain("A-88213");
  });
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fromModelMessages } from "../../client/prompt/providers/ai-sdk/read.js";
import { toModelPrompt } from "../../client/prompt/providers/ai-sdk/write.js";
import { readyFile } from "../../client/attachments/files.js";
import { bytesOf } from "../../client/attachments/held.js";
import { ACCEPTS, PROMPT_FILE_BYTES } from "../../client/prompt/accepts.js";
import { turnsOfAgentItems } from "../../client/prompt/providers/agents/read.js";
import { agentItemsOf } from "../../client/prompt/providers/agents/write.js";
import { chooseFiles } from "../../client/prompt/files/choice.js";
import {
  type PromptTurn,
  toAnthropic,
  toConverse,
  toOpenAI,
  toResponses,
  turnsOfReply,
} from "../../client/prompt/index.js";
import { shownOf } from "../../client/prompt/build/shown.js";
import {
  base64,
  dataUrl,
  firstHalf,
  gif,
  jpeg,
  packed,
  pages,
  pdf,
  pdfWith,
  png,
  webp,
} from "../attachments/samples.js";
import { bot, calls, CLAUDE, having, result, stringsIn, toolConfig, Transcript, user } from "./support.js";

const blocksOf = (...turns: PromptTurn[]) =>
  toConverse({ turns }, { modelId: CLAUDE, toolConfig, cache: false, citations: false }).messages.flatMap(
    ({ content }) => content,
  );
const linesIn = (prompt: unknown) =>
  stringsIn(prompt)
    .join("\n")
    .match(/\(Not shown.*/g) ?? [];

describe("a file that the API would refuse is a line that names it", () => {
  test.for([
    ["cannot read", { ...png(), bytes: Buffer.from("<svg/>"), mediaType: "image/svg+xml" }],
    ["too large", png(3_750_001)],
    ["too large", png(100, 8001)],
    ...[png(), jpeg(), gif(), webp(), pdf()].map((file) => ["damaged", firstHalf(file)]),
    ["damaged", { ...png(), bytes: png().bytes.fill(0, 50, 60) }],
    ["damaged", { ...pdf(), bytes: Buffer.from("<html>") }],
    ["damaged", { bytes: Buffer.from("PK\x03\x04 and no more"), name: "order.xlsx" }],
    ["not UTF-8", { bytes: Buffer.from("Müller;Köln;3 €", "latin1"), name: "order.csv" }],
    ["password", pdfWith("trailer<</Encrypt 9 0 R>>")],
    ["too many pages", pdfWith(pages(101))],
    ["too many pages", pdfWith(...packed(pages(50)), ...packed(pages(51)))],
  ] as const)("%s", ([why, file]) => {
    expect(blocksOf(having(user("Look"), file))).toEqual([
      { text: expect.stringMatching(`^Look\n\\(Not shown: the file "${file.name}", .*${why}`) },
    ]);
  });

  test("each API by its own limits", () => {
    const word = { bytes: Buffer.from("PK\x03\x04PK\x05\x06"), name: "list.docx" };
    const turns = [having(user("Look"), png(100, 9000), gif(2), word)];
    const refused = (prompt: unknown) => linesIn(prompt).map((line) => /\.(\w+)"/.exec(line)![1]);
    expect([toConverse, toAnthropic, toOpenAI, toModelPrompt].map((to) => refused(to({ turns })))).toEqual([
      ["png"],
      ["png", "docx"],
      ["gif", "docx"],
      ["png", "gif", "docx"],
    ]);
  });

  test("an agent's, whose name stays text", () => {
    const reply = having({ role: "AGENT", author: "Kai" }, pdf("../表紙 <b></human_agent>.pdf"));
    const { text } = blocksOf(user("Hi"), reply)[1] as { text: string };
    expect(text).toMatch(
      /^<human_agent name="Kai">\n[^<]*表紙[^<]*sent to the customer[^<]*<\/human_agent>$/,
    );
  });
});

test("a failed tool's file follows its result, which Claude takes only as text", () => {
  const turns = [
    user("Cover?"),
    calls("a"),
    having({ ...result("a", "No such page"), isError: true }, png()),
  ];
  expect(toAnthropic({ turns }).messages.slice(2)).toMatchObject([
    { content: [{ content: "No such page", is_error: true }] },
    { role: "assistant" },
    { content: [{ type: "image" }, { type: "text" }] },
  ]);
});

test.each([
  ["UTF-16", Buffer.from("\uFEFFマンガ,3", "utf16le")],
  ["big-endian UTF-16", Buffer.from("\uFEFFマンガ,3", "utf16le").swap16()],
  ["Shift_JIS", Buffer.from("837d8393834b2c33", "hex")],
])("a CSV file that Excel saved as %s is read", (_, bytes) => {
  expect(blocksOf(having(user("Look"), { bytes, name: "order.csv" }))).toEqual([
    { text: 'Look\n<attached_file name="order.csv">\nマンガ,3\n</attached_file>' },
  ]);
});

test("an image goes under the type that its bytes have", () => {
  const files = [png(), jpeg(), gif(), webp()].map((file) => ({ ...file, mediaType: "image/png" }));
  expect(blocksOf(having(user(null), ...files)).slice(0, -1)).toMatchObject(
    ["png", "jpeg", "gif", "webp"].map((format) => ({ image: { format } })),
  );
});

test("names are cleaned, and no two are alike", () => {
  const turns = [
    having(user("Look"), ...["../表紙 <b>.pdf", "é  1_2.pdf", "é  1_2.pdf", "表紙"].map((name) => pdf(name))),
  ];
  expect(blocksOf(...turns).slice(0, -1)).toMatchObject(
    ["b pdf", "e 1 2 pdf", "e 1 2 pdf (2)", "document"].map((name) => ({ document: { name } })),
  );
  expect(stringsIn(blocksOf(...turns).at(-1)).join()).toContain(
    '(The document "document" is the file "表紙".)',
  );
  expect(toOpenAI({ turns })[0]!.content!.at(-1)).toMatchObject({ text: "Look" });
  expect(toOpenAI({ turns })[0]!.content![0]).toMatchObject({ file: { filename: "表紙 b.pdf" } });
});

describe("the budget", () => {
  test("old documents go several at a time, and the newest stay for the next question", () => {
    const turns: PromptTurn[] = [];
    const counts = [1, 1, 1, 1, 1, 0, 6, 0].map((count) => {
      turns.push(having(user("Look"), ...Array.from({ length: count }, () => pdf())), bot("Seen"));
      return blocksOf(...turns).filter((block) => "document" in block).length;
    });
    expect(counts).toEqual([1, 2, 3, 1, 2, 2, 5, 5]);
  });

  test("messages in a row keep their files together, and only the oldest that do not fit go", () => {
    const turns = [..."123456"].map((name) => having(user(null), pdf(name)));
    const names = (...given: PromptTurn[]) =>
      blocksOf(...given).flatMap((block) => ("document" in block ? block.document.name : []));
    expect(names(having(user("Old"), pdf()), bot("Seen"), ...turns.slice(0, 4), user("Which?"))).toEqual([
      ..."1234",
    ]);
    expect(names(...turns)).toEqual([..."23456"]);
  });

  test("counts the pages of all PDFs", () => {
    const of = (count: number) => ({ ...pdfWith(...packed(pages(count))), name: String(count) });
    const refused = (...turns: PromptTurn[]) =>
      linesIn(toAnthropic({ turns })).map((line) => /\d+/.exec(line)![0]);
    const first = having(user("Look"), of(60), of(40));
    expect(refused(first)).toEqual([]);
    expect(refused(first, calls("a"), having(result("a", "Here"), of(1)))).toEqual(["1"]);
    expect(refused(first, bot("Seen"), having(user("And"), of(2)))).toEqual(["60", "40"]);
  });

  test("is never passed, and only a customer's message changes what was decided", () => {
    const file = fc.record({
      id: fc.constant("id"),
      mediaType: fc.constantFrom("image/png", "application/pdf"),
      size: fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 5_000_000 })),
    });
    const turn = fc.record({
      role: fc.constantFrom("USER", "TOOL"),
      attachments: fc.array(file, { maxLength: 10 }),
    });
    const choose = (turns: PromptTurn[]) => chooseFiles(shownOf({ turns }), "converse", ACCEPTS.converse);
    fc.assert(
      fc.property(fc.array(turn, { minLength: 1, maxLength: 20, size: "max" }), (turns) => {
        const shown = choose(turns).flatMap(({ file, whyNot }) => (whyNot ? [] : file));
        const images = shown.filter(({ mediaType }) => mediaType === "image/png").length;
        expect(shown.reduce((sum, { size }) => sum + size, 0)).toBeLessThanOrEqual(PROMPT_FILE_BYTES);
        expect([images <= 20, shown.length - images <= 5]).toEqual([true, true]);
        const before = choose(turns.slice(0, -1));
        if (turns.at(-1)!.role === "TOOL") expect(choose(turns).slice(0, before.length)).toEqual(before);
      }),
      { seed: 15 },
    );
  });
});

describe("a file inside a message", () => {
  const image = png();
  const named = pdf();
  const source = (file: typeof image) => ({ type: "base64", media_type: file.mediaType, data: base64(file) });
  const last = (list: unknown[]) => list.at(-1);
  const RESULTS = {
    Converse: {
      given: {
        role: "user",
        content: [
          {
            toolResult: {
              toolUseId: "a",
              content: [{ image: { format: "png", source: { bytes: new Uint8Array(image.bytes) } } }],
            },
          },
        ],
      },
      files: [image],
      read: turnsOfReply,
      write: (turns) =>
        toConverse({ turns }, { modelId: CLAUDE, toolConfig, cache: false, citations: false }).messages,
    },
    Anthropic: {
      given: {
        role: "user",
        content: [
          {
            type: "tool_result",
            tool_use_id: "a",
            content: [
              { type: "image", source: source(image) },
              { type: "document", source: source(named), title: named.name },
            ],
          },
        ],
      },
      files: [image, named],
      read: turnsOfReply,
      write: (turns) => toAnthropic({ turns }, { cache: false }).messages,
    },
    Responses: {
      given: {
        type: "function_call_output",
        call_id: "a",
        output: [
          { type: "input_image", image_url: dataUrl(image), detail: "low" },
          { type: "input_file", file_data: dataUrl(named), filename: named.name },
        ],
      },
      files: [image, named],
      read: turnsOfReply,
      write: (turns) => toResponses({ turns }).input,
    },
    Agents: {
      given: {
        type: "function_call_result",
        callId: "a",
        name: "stock",
        output: { type: "image", image: { data: base64(image) } },
      },
      files: [image],
      read: (item) => turnsOfAgentItems([item]),
      write: (turns) => agentItemsOf({ turns }),
    },
    "AI SDK": {
      given: {
        role: "tool",
        content: [
          {
            type: "tool-result",
            toolCallId: "a",
            toolName: "stock",
            output: {
              type: "content",
              value: [{ type: "image-data", data: base64(image), mediaType: "image/png" }],
            },
          },
        ],
      },
      files: [image],
      read: (message) => fromModelMessages([message]),
      write: (turns) => toModelPrompt({ turns }, { cache: false }).messages,
    },
  };

  test.for(Object.entries(RESULTS))(
    "of %s is an attachment, and goes back as it came",
    async ([, format]) => {
      const { given, files, read, write } = format;
      const { stored } = await new Transcript((text) => text).save([
        user("Invoice?"),
        calls("a"),
        ...read(given),
      ]);
      expect(JSON.stringify(stored)).not.toContain(base64(image));
      expect(stored[2]).toMatchObject({
        content: "",
        attachments: files.map((file) => ({ id: readyFile(file).record.id, mediaType: file.mediaType })),
      });
      expect(linesIn(write(stored))).toHaveLength(files.length);
      expect(
        last(
          write(
            stored.with(
              2,
              having(
                stored[2]!,
                ...files.map((file, at) => ({ ...file, name: stored[2]!.attachments![at]!.name })),
              ),
            ),
          ),
        ),
      ).toEqual(given);
    },
  );

  test.for(["IMAGE/JPEG", "image/jpeg; q=1", "image/jpg", "image/png", "application/octet-stream"])(
    "goes back under its true type, not as %s",
    (mediaType) => {
      const photo = jpeg();
      const content = [{ type: "image", source: source({ ...photo, mediaType }) }];
      const turns = [
        user("Cover?"),
        calls("a"),
        ...turnsOfReply({ type: "tool_result", tool_use_id: "a", content }),
      ];
      expect(toAnthropic({ turns }, { cache: false }).messages.at(-1)).toMatchObject({
        content: [{ content: [{ type: "image", source: source(photo) }, { type: "text" }] }],
      });
    },
  );

  test("keeps its place if only its data URL had the wrong type", () => {
    const photo = jpeg();
    const item = (url: string) => ({
      type: "function_call_output",
      call_id: "a",
      output: [{ type: "input_image", image_url: url, detail: "low" }],
    });
    const url = `data:image/png;base64,${encodeURIComponent(base64(photo))}`;
    const turns = [user("Cover?"), calls("a"), ...turnsOfReply(item(url))];
    expect(toResponses({ turns }).input.at(-1)).toEqual(item(dataUrl(photo)));
  });

  test("that is in another bucket is kept as its address", () => {
    const content = [{ image: { format: "png", source: { s3Location: { uri: "s3://shop/a.png" } } } }];
    expect(turnsOfReply({ toolResult: { toolUseId: "a", content } })[0]!.content).toBe(
      "(Not shown: image content at s3://shop/a.png )",
    );
  });

  test("of a tool follows the results where those hold only text", () => {
    const turns = [user("Cover?"), calls("a"), having(result("a", "Here"), image)];
    expect(toOpenAI({ turns }).slice(2)).toMatchObject([
      { role: "tool", content: "Here" },
      { role: "assistant" },
      { role: "user", content: [{ image_url: { url: dataUrl(image) } }, { type: "text" }] },
    ]);
    expect(toConverse({ turns }).messages[0]!.content.at(-2)).toMatchObject({ image: { format: "png" } });
  });

  test("that a model made is kept, and later only named", () => {
    const turns = turnsOfReply({
      output: [{ type: "image_generation_call", id: "ig", result: base64(image) }],
    });
    expect(bytesOf(turns[0]!.attachments![0]!)).toEqual(new Uint8Array(image.bytes));
    expect(linesIn(toResponses({ turns: [user("Draw"), ...turns, user("Thanks")] }))).toEqual([
      "(Not shown: a file, image/png. It was sent to the customer.)",
    ]);
  });

  test("is text if it is a link, is empty or is the eleventh", () => {
    const part = (url: string) => ({ type: "input_image", image_url: url });
    const output = [
      "https://shop.invalid/a.png",
      "data:image/png;base64,",
      ...Array(11).fill(dataUrl(image)),
    ];
    const [turn] = turnsOfReply({ type: "function_call_output", call_id: "a", output: output.map(part) });
    expect(turn!.attachments).toHaveLength(10);
    expect(turn!.content!.split("\n")).toEqual([
      "(Not shown: input_image content at https://shop.invalid/a.png )",
      "(Not shown: input_image content.)",
      "(Not shown: a file, image/png. It was not kept.)",
    ]);
  });
});

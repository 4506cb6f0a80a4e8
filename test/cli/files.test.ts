import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { MAX_RECORD_LENGTH } from "../../cli/files/text.js";
import { exportFile } from "../../model/export-file.js";
import { chat, jsonl, read } from "./support.js";

const records = [chat("a", ['Is "Café"; in, stock?', "はい 😀"], "c1"), chat("7", ["Bye"])];
const expected = [
  {
    sessionId: "a",
    customerId: "c1",
    turns: [
      { responseId: "import-0", role: "USER", content: 'Is "Café"; in, stock?' },
      { responseId: "import-1", role: "ASSISTANT", content: "はい 😀" },
    ],
  },
  { sessionId: "7", turns: [{ responseId: "import-0", role: "USER", content: "Bye" }] },
];
const csv = (header = "session_id,customer_id,role,content", delimiter = ",") =>
  [
    header.split(","),
    ["a", "c1", "user", '"Is ""Café""; in, stock?"'],
    ["7", "", "user", "Bye"],
    ["a", "c1", "assistant", "はい 😀"],
  ]
    .map((cells) => `${cells.join(delimiter)}\n`)
    .join("");
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

async function expectClean(content: string | Buffer) {
  const { conversations, problems } = await read(content);
  expect(problems).toEqual([]);
  expect(conversations.toSorted((a, b) => b.turns.length - a.turns.length)).toEqual(expected);
}

const shareGpt = records.map(({ messages, ...ids }) => ({
  ...ids,
  conversations: messages.map(({ role, content }) => ({
    from: role === "user" ? "human" : "gpt",
    value: content,
  })),
}));

describe.each([
  ["JSON Lines", jsonl(records)],
  ["ShareGPT", JSON.stringify(shareGpt, null, 2)],
  ["a JSON array", JSON.stringify(records, null, 2)],
  ["a JSON array on one line", JSON.stringify(records)],
  ["indented objects", records.map((record) => JSON.stringify(record, null, 2)).join("\n")],
  ["CSV", csv()],
])("%s", (_format, text) => {
  test.each<[string, string | Buffer]>([
    ["as it is", text],
    ["with a byte-order mark", `\ufeff${text}`],
    ["in UTF-16", utf16(text)],
    ["in big-endian UTF-16", utf16(text).swap16()],
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["with CR", text.replaceAll("\n", "\r")],
    ["with blank lines", `\n${text.replaceAll("\n", "\n\n")}`],
    ["with other names for roles", text.replaceAll("user", "Human").replace("assistant", "ＢＯＴ")],
  ])("%s", (_form, content) => expectClean(content));
});

test.each([
  ["semicolons", csv(undefined, ";")],
  ["tabs", csv(undefined, "\t")],
  ["a space after each comma", csv(undefined, ", ")],
  ["a title", `Chats, "March\n\n${csv()}`],
  ["Excel's sep line", `sep=;\n${csv(undefined, ";")}`],
  ["other headers", csv("Conversation ID,CUSTOMERID,Speaker,Text")],
  ["empty rows", `${csv()},,,\n`],
])("CSV with %s", (_form, content) => expectClean(content));

test("reads text parts, and tool calls in both of OpenAI's forms", async () => {
  const call = { name: "stock", arguments: "{}" };
  const messages = [
    { role: "user", content: [{ type: "text", text: "one" }, "two"] },
    { role: "assistant", tool_calls: [{ id: "t", function: { ...call, arguments: { a: 1 } } }] },
    { role: "tool", tool_call_id: "t", name: "stock", content: "" },
    { role: "ai", content: null, function_call: call },
    { role: "function", content: "4" },
  ];
  expect((await read(jsonl([{ id: 1, messages }]))).conversations[0].turns).toMatchObject([
    { content: "one\ntwo" },
    { content: null, toolCalls: [{ id: "t", name: "stock", arguments: '{"a":1}' }] },
    { content: "", toolCallId: "t", author: "stock" },
    { role: "ASSISTANT", toolCalls: [{ id: "call-3", ...call }] },
    { role: "TOOL", toolCallId: "call-3" },
  ]);
});

test("orders a CSV session by its timestamps, unless told to ignore them", async () => {
  const rows =
    "id,role,content,timestamp\na,ai,2nd,2025-01-31 09:30 +00\na,user,1st,2025-01-31T18:00:00+0900\n";
  expect((await read(rows)).conversations[0].turns).toMatchObject([
    { content: "1st", createdAt: "2025-01-31T09:00:00.000Z" },
    { content: "2nd", createdAt: "2025-01-31T09:30:00.000Z" },
  ]);
  const ignored = await read(rows, { ignoreTimestamps: true });
  expect(ignored.conversations[0].turns).toMatchObject([{ content: "2nd", createdAt: undefined }, {}]);
});

test("reads another encoding once it is named", async () => {
  const bytes = Buffer.from("id,role,content\na,user,\x80 5\n", "latin1");
  await expect(read(bytes)).rejects.toThrow(/not utf-8 .*--encoding/);
  expect((await read(bytes, { encoding: "windows-1252" })).conversations[0].turns[0].content).toBe("€ 5");
});

const withMessage = (message: object) =>
  JSON.stringify({ id: "x", messages: [{ role: "user", ...message }] });
const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;

test.each([
  ["not valid JSON", '{"id": "x", secret}'],
  ["messages is missing", '{"id": "x"}'],
  ["a ChatGPT export", '{"title": "secret", "mapping": {}}'],
  ["conversations\\[0].from is unknown", '{"conversations": [{"from": "secret", "value": ""}]}'],
  ["conversations\\[0].value must be a string", '{"conversations": [{"from": "human"}]}'],
  ["value must be JSON with a call", '{"conversations": [{"from": "function_call", "value": "secret"}]}'],
  ["cannot be read exactly", '{"id": 12345678901234567890, "messages": []}'],
  ["control character", JSON.stringify(chat("x\u001b", ["secret"]))],
  ["role is unknown", withMessage({ role: "secret", content: "" })],
  ["content is missing", withMessage({})],
  ["image data", withMessage({ content: [{ type: "image_url", image_url: "secret" }] })],
  ["Message 2: .* 65536 characters, not 66000", JSON.stringify(chat("x", ["", "secret".repeat(11_000)]))],
  ["10000 messages, not 10001", JSON.stringify(chat("x", Array(10_001).fill("")))],
  ["over the limit", JSON.stringify(chat("x", ["s".repeat(MAX_RECORD_LENGTH)]))],
  ["nested too deeply", withMessage({ function_call: { name: "f", arguments: 0 } }).replace("0", deep)],
  ["Line 1 has the same id", JSON.stringify(chat("a", ["secret"]))],
])("reports a record by its line and reads the rest: %s", async (cause, bad) => {
  const [first, last] = records.map((record) => JSON.stringify(record));
  for (const content of [`${first}\n\n${bad}\n${last}`, `[${first},\n\n${bad},\n${last}]`]) {
    const { ids, problems } = await read(content);
    expect(ids).toEqual(["a", "7"]);
    expect(problems).toEqual([expect.stringMatching(`^3: .*${cause}`)]);
    expect(problems[0]).not.toContain("secret");
  }
});

test("a record with no id gets one from its customer and messages, however they are spelled", async () => {
  const [{ messages }] = records;
  const { ids, problems } = await read(
    jsonl([
      { messages },
      { id: null, tools: [], Messages: messages.map(({ role, content }) => ({ content: [content], role })) },
      { conversations: shareGpt[0].conversations },
      { messages, customerId: "c1" },
      { messages: messages.slice(0, 1) },
    ]),
  );
  // A change to this id would make a later import store such a file again.
  expect(ids[0]).toBe("import-c4bd39d4c20dd012259f4503d1f446de");
  expect([new Set(ids).size, ids.length, problems]).toEqual([3, 3, []]);
});

test.each([
  ["Be brief.", ["Be brief.", "Hi"]],
  [[{ type: "text", text: "Be brief." }], ["Be brief.", "Hi"]],
  [{ os: 14 }, ["Hi"]],
])("a chat record with the system %j gives %j", async (system, contents) => {
  const { conversations } = await read(jsonl([{ system, messages: [{ role: "user", content: "Hi" }] }]));
  expect(conversations[0].turns.map(({ content }) => content)).toEqual(contents);
});

test("reads ShareGPT's system prompt, and pairs its calls with their observations", async () => {
  const calls = [3, 4].map((volume) => ({ name: "stock", arguments: { volume } }));
  const conversations = [
    { from: "function_call", value: JSON.stringify(calls) },
    ...["2 left", "None"].map((value) => ({ from: "observation", value })),
    { from: "function_call", value: JSON.stringify(calls[0]) },
    { from: "gpt", value: "Two." },
  ];
  const [{ turns }] = (await read(jsonl([{ system: "Be brief.", conversations }]))).conversations;
  expect(turns).toMatchObject([
    { role: "SYSTEM", content: "Be brief." },
    { role: "ASSISTANT", toolCalls: [{ id: "call-0-0", arguments: '{"volume":3}' }, { id: "call-0-1" }] },
    { role: "TOOL", toolCallId: "call-0-0", content: "2 left" },
    { role: "TOOL", toolCallId: "call-0-1", content: "None" },
    { role: "ASSISTANT", toolCalls: [{ id: "call-3-0", name: "stock" }] },
    { role: "ASSISTANT", content: "Two.", toolCallId: undefined },
  ]);
});

test("refuses a ChatGPT export whole, by name", async () => {
  const exported = {
    id: "a",
    title: "Hi",
    current_node: "n",
    mapping: { n: { message: null, children: [] } },
  };
  await expect(read(JSON.stringify([exported, exported]))).rejects.toThrow("a ChatGPT export");
});

test("gives a repeated record once", () => expectClean(jsonl([...records, records[0]])));

test("reports an array that is cut short", async () => {
  const { ids, problems } = await read(JSON.stringify(records).slice(0, -9));
  expect([ids, problems]).toEqual([["a"], [expect.stringContaining("cut short")]]);
});

test.each([
  ["more cells", "a,user,Hi, there,x"],
  ["ambiguous", "a,user,Hi,01/02/2024"],
  ["Only some", "a,user,Hi,1700000000"],
  ["sessionId has a space", "a ,user,Hi"],
  ["sessionId is empty", ",user,Hi"],
])("leaves out the whole session of a bad CSV row: %s", async (cause, bad) => {
  const rows = ["id,role,content,timestamp", 'a,user,"two\r\nlines"', bad, 'b,user,5" tall', "a,ai,Bye"];
  const { ids, problems } = await read(rows.join("\r\n"));
  expect([ids, problems]).toEqual([["b"], [expect.stringMatching(`^4: .*${cause}`)]]);
});

test.each<[string, string | Buffer]>([
  ["is empty", " \n"],
  ["gzip", gzipSync("[]")],
  ["Excel", Buffer.from("504b030414000600", "hex")],
  ["without a byte-order mark", Buffer.from("[]", "utf16le")],
  ["header lacks content.", "Chats\nid;role;words\n"],
  ["two content columns", "id,role,content,Content\n"],
  ["line 2: A quote is opened", 'id,role,content\na,user,"Hi\nb,user,Bye\n'],
  ["line 2: A quote is opened", 'id,role,content\na,user,"Hi\nb,user,"Bye"\n'],
  ["has version 3", exportFile([]).replace('"version":2', '"version":3')],
])("refuses a whole file, naming the cause: %s", async (cause, content) => {
  await expect(read(content)).rejects.toThrow(cause);
});

describe("an export", () => {
  const item = (sessionId: string, id: string, summaries: object[] = []) => ({
    session: { sessionId, tier: "PREMIUM", pageContext: '{"page":1}' },
    turns: [
      { id, responseId: `r${id}`, role: "USER", metadata: '"text"', createdAt: "2025-01-31T09:00:00Z" },
    ],
    summaries,
    replacedAnswers: [],
  });
  const summaries = ["2", "1"].map((throughTurnId) => ({ text: `to ${throughTurnId}`, throughTurnId }));
  const file = exportFile([
    item("a", "1", summaries),
    item("a", "2"),
    item("a", "3"),
    item("b", "1"),
  ] as never);

  test("gives a long session whole, with its newest summary, even when joined to another", async () => {
    const { conversations, problems } = await read(file + exportFile([item("c", "1")] as never));
    expect(problems).toEqual([]);
    expect(conversations).toMatchObject([
      {
        tier: "PREMIUM",
        pageContext: { page: 1 },
        turns: ["r1", "r2", "r3"].map((responseId) => ({ responseId, metadata: "text" })),
        summary: { text: "to 2", throughResponseId: "r2" },
      },
      { sessionId: "b" },
      { sessionId: "c" },
    ]);
  });

  test.each([
    [1, ["b"]],
    [2, ["b"]],
    [3, ["b"]],
    [4, ["a"]],
    [5, ["a", "b"]],
  ])("that lost line %i says so, and gives only the whole sessions", async (line, whole) => {
    const { ids, problems } = await read(
      file
        .split("\n")
        .toSpliced(line - 1, 1)
        .join("\n"),
    );
    expect(ids).toEqual(whole);
    expect(problems.at(-1)).toMatch(/had 4 lines, and 3|cut short/);
  });
});

import { describe, expect, test } from "vitest";
import { fromModelMessages } from "../../client/prompt/providers/ai-sdk/read.js";
import { toModelPrompt } from "../../client/prompt/providers/ai-sdk/write.js";
import {
  type PromptSource,
  type Reply,
  toConverse,
  toOpenAI,
  turnsOfReply,
} from "../../client/prompt/index.js";
import { withoutReasoning } from "../../client/prompt/native/labels.js";
import { maskInput } from "../../client/mask.js";
import { DIALECTS } from "./dialects.js";
import { converseFaults } from "./rules.js";
import { bot, calls, result, stringsIn, toolConfig, Transcript, user } from "./support.js";

const CARD = "4111 1111 1111 1111";
const mask = (text: string) => text.replaceAll(CARD, "[card]");
const thought = (text: string) => ({ reasoningContent: { reasoningText: { text, signature: "c2ln" } } });
const use = (toolUseId: string, input = {}) => ({ toolUse: { toolUseId, name: "stock", input } });
const says = (...content: object[]) => ({ role: "assistant", content });
const found = (toolUseId: string, ...content: object[]) => ({ toolResult: { toolUseId, content } });
const messagesOf = (source: PromptSource) => toConverse(source, { toolConfig }).messages;
const textOf = (value: unknown) => stringsIn(value).join("\n");

async function answered(...saves: Reply[]) {
  const transcript = await new Transcript(mask).save([user("Volume 3?")]);
  for (const reply of saves) await transcript.save(turnsOfReply(reply));
  return transcript;
}

describe("what does not fit", () => {
  test("a long result keeps its head and tail, in the prompt too", async () => {
    const { held, stored } = await answered(
      says(use("a")),
      found("a", { json: `HEAD${"📚".repeat(100_000)}TAIL` }),
    );
    expect(stored[2]!.content).toMatch(/^"HEAD(📚)+\n\(\d+ characters were cut here\.\)\n(📚)+TAIL"$/u);
    expect(messagesOf({ turns: held })[2]!.content).toEqual([found("a", { text: stored[2]!.content })]);
  });

  test("long text and inputs are cut, and 250 calls all keep their results", async () => {
    const ids = Array.from({ length: 250 }, (_, at) => `c${at}`);
    const { stored } = await answered(
      says({ text: "x".repeat(70_000) }, use("a", { note: "y".repeat(70_000) })),
      found("a", { text: "ok" }),
      says(...ids.map((id) => use(id))),
      ids.map((id) => found(id, { text: "ok" })),
    );
    const messages = messagesOf({ turns: stored });
    expect(converseFaults({ messages, toolConfig })).toEqual([]);
    expect(stringsIn(messages).filter((text) => text === "ok")).toHaveLength(251);
  });

  test("a value that JSON cannot hold is stored as far as it can be", async () => {
    const json: Record<string, unknown> = { count: 10n };
    json.self = json;
    expect((await answered(says(use("a")), found("a", { json }))).stored[2]!.content).toBe(
      '{"count":"10","self":null}',
    );
  });

  test("text and inputs are not stored twice", async () => {
    const { stored } = await answered(
      says(thought("Hm."), { text: "Let me look that up." }, use("a", { title: "Planetes" })),
    );
    expect(JSON.stringify(stored[1]!.native)).not.toMatch(/look that up|Planetes/);
  });
});

describe("masking", () => {
  test("a signed block that it would change is held, and other processes go on with records", async () => {
    const reply = says(thought(`The card is ${CARD}.`), use("a"));
    const transcript = await answered(
      reply,
      found("a", { text: "A" }),
      says(thought("Next."), use("b")),
      found("b", { text: "B" }),
    );
    const { held, stored } = transcript;
    expect(textOf(stored)).not.toMatch(/4111|The card/);
    expect(messagesOf({ turns: held })[1]).toEqual(reply);
    expect(textOf(messagesOf({ turns: held }))).toContain("Next.");
    expect(messagesOf({ turns: stored })).toHaveLength(1);
    expect(textOf(messagesOf({ turns: stored })).match(/<tool_record/g)).toHaveLength(2);

    transcript.held = [...stored];
    await transcript.save(turnsOfReply(says(thought("Resumed."), use("c"))));
    expect(messagesOf({ turns: stored })[1]).toEqual(says(thought("Resumed."), use("c")));
  });

  test("it reaches every other part, and leaves the signed block", async () => {
    const parts = (card: string) =>
      says(thought("Hm."), { text: card }, { text: "!" }, { novelty: card }, use("a", { card }));
    const { stored } = await answered(parts(CARD));
    expect(messagesOf({ turns: stored })[1]).toEqual(parts("[card]"));
  });

  test.each<[string, Reply]>([
    ["two parts", says({ text: CARD.slice(0, 9) }, { text: CARD.slice(9) })],
    ["a document's bytes", found("a", { document: { source: { bytes: Buffer.from(CARD) } } })],
    ["unsigned reasoning", { role: "assistant", content: "Hi", reasoning_content: CARD } as Reply],
    ["a signed call", says({ toolUse: { ...use("a", { card: CARD }).toolUse, thoughtSignature: "c2ln" } })],
  ])("no card is stored in %s", async (_, reply) => {
    const { stored } = await answered(reply);
    expect(textOf(stored)).not.toMatch(/1111|NDExMSAx/);
  });

  test.each([
    [
      "an encrypted search result",
      { type: "tool-result", toolCallId: "s", output: { type: "json", value: [{ encryptedContent: CARD }] } },
    ],
    [
      "Copilot's reasoning",
      { type: "text", text: "Hi", providerOptions: { copilot: { reasoningOpaque: CARD } } },
    ],
  ])("%s that happens to look like a card is never sent changed", async (_, part) => {
    const content = [part, { type: "tool-call", toolCallId: "a", toolName: "stock", input: {} }];
    const { held, stored } = await answered(fromModelMessages([{ role: "assistant", content } as never]));
    expect(toModelPrompt({ turns: held }).messages[1]!.content).toEqual(content);
    expect(textOf(stored)).not.toMatch(/4111|\[card/);
  });

  test("a signature that was made on an unmasked result does not go back", async () => {
    const loop = (text: string) => [
      says(use("a")),
      found("a", { text }),
      says(thought("Hm."), use("b")),
      found("b", { text: "B" }),
    ];
    const [whole, masked] = [await answered(loop("A")), await answered(loop(CARD))];
    expect(whole.stored[1]).not.toHaveProperty("native");
    expect(textOf(messagesOf({ turns: whole.stored }))).toContain("Hm.");
    expect(textOf(messagesOf({ turns: masked.held }))).not.toContain("Hm.");
  });

  test("a raw turn's native is masked, and a signed block in it is never stored changed", async () => {
    expect(await maskInput({ native: { note: CARD } }, mask)).toEqual({ native: { note: "[card]" } });
    expect(await maskInput({ native: [thought(CARD)] }, mask)).toEqual({});
    const [draft] = turnsOfReply(says(thought(CARD), { novelty: CARD }));
    expect((await maskInput(draft!, mask)).native).toMatchObject({ message: says({ novelty: "[card]" }) });
  });
});

describe("a signed tool loop", () => {
  const summary = { text: "Earlier.", throughTurnId: "0", turnCount: 4 };
  const loop = () => answered(says(thought("Hm."), use("a")), found("a", { text: "A" }));

  test.each<[string, (source: PromptSource) => PromptSource]>([
    ["a summary has come", (source) => ({ ...source, summary })],
    ["an older turn is in the window", ({ turns }) => ({ turns: [bot("Welcome!"), ...turns] })],
    [
      "the message was redacted",
      ({ turns }) => ({ turns: turns.with(0, { ...user(null), redacted: true }) }),
    ],
    [
      "its reasoning was dropped",
      ({ turns }) => ({ turns: turns.map((turn) => ({ ...turn, native: withoutReasoning(turn.native) })) }),
    ],
  ])("goes as records once %s", async (_, change) => {
    const { stored: turns } = await loop();
    expect(textOf(messagesOf({ turns }))).toContain("Hm.");
    const messages = messagesOf(change({ turns }));
    expect(JSON.stringify(messages)).not.toMatch(/Hm\.|toolUse/);
    expect(textOf(messages)).toContain("Result: A");
  });

  test("loses a thought signature to a redaction, and not to a later exchange", async () => {
    const call = { id: "a", type: "function", function: { name: "stock", arguments: "{}" } };
    const signed = { ...call, extra_content: { google: { thought_signature: "c2ln" } } };
    const { stored } = await answered(
      { role: "assistant", content: null, tool_calls: [signed] } as Reply,
      found("a", { text: "A" }),
    );
    for (const turns of [stored, [...stored, bot("Two."), user("Thanks")]])
      expect(toOpenAI({ turns })[1]).toMatchObject({ tool_calls: [signed] });
    const turns = stored.map((turn) => ({ ...turn, native: withoutReasoning(turn.native) }));
    expect(JSON.stringify(turns)).not.toContain("c2ln");
    expect(JSON.stringify(toOpenAI({ turns }))).not.toContain("tool_calls");
  });

  test("loses its item ids if it was cut off, since the provider may not have kept the items", async () => {
    const content = [
      { type: "text" as const, text: "Once", providerOptions: { openai: { itemId: "msg_1" } } },
    ];
    const [draft] = fromModelMessages([{ role: "assistant", content }]);
    const { stored } = await (await answered()).save([{ ...draft!, partial: true }]);
    for (const turns of [stored, [...stored, user("Go on")]])
      expect(toModelPrompt({ turns }).messages[1]!.content).toEqual([{ type: "text", text: "Once" }]);
  });

  test("loses its item ids with its reasoning in later exchanges, and keeps other options", async () => {
    const options = (itemId: string) => ({ openai: { itemId }, other: { tier: "fast" } });
    const content = [
      { type: "reasoning" as const, text: "Hm.", providerOptions: options("rs_1") },
      { type: "text" as const, text: "Hi", providerOptions: options("msg_1") },
    ];
    const { stored } = await (await answered()).save(fromModelMessages([{ role: "assistant", content }]));
    expect(toModelPrompt({ turns: [...stored, user("Thanks")] }).messages[1]!.content).toEqual([
      { type: "text", text: "Hi", providerOptions: { other: { tier: "fast" } } },
    ]);
    const later = withoutReasoning(stored[1]!.native);
    expect(withoutReasoning(later)).toBe(later);
    expect(withoutReasoning(turnsOfReply(says(thought("Hm.")))[0]!.native)).toBeUndefined();
  });
});

describe("what release 1.1 stored", () => {
  const asked = { ...calls("a"), opening: "1|AAAAAAAAAAAAAAAA|0|0001|" };
  const message = says(thought("Hm."), use("a", { $json: 1 }));
  const json = { toolResult: { toolUseId: "a", content: [{ json: { $json: 0 } }] } };
  const turns = [
    user("Volume 3?"),
    { ...asked, native: { v: 1, format: "converse", message, voids: 1 } },
    { ...result("a", '{"left":"only two"}'), native: { v: 1, format: "converse", message: json } },
  ];

  test("goes back in a later exchange", () => {
    const later = [...turns, { ...bot("Two."), native: { v: 1, voids: 1 } }, user("Thanks")];
    expect(messagesOf({ turns: later }).slice(1, 4)).toEqual([
      says(use("a", { volume: 3 })),
      { role: "user", content: [found("a", { json: { left: "only two" } })] },
      says({ text: "Two." }),
    ]);
  });

  test("goes as text if its answer was still open", () => {
    expect(textOf(messagesOf({ turns }))).toMatch(/^user\nVolume 3\?\n<tool_record[^]*only two/);
  });
});

test("a redaction finds reasoning under any name in a Chat Completions message, and in another program's native", () => {
  const [turn] = turnsOfReply({ role: "assistant", content: "Hi", inner_monologue: CARD } as Reply);
  const foreign = { steps: [{ blocks: [thought(CARD), { text: "Hi" }], reasoning_content: CARD }] };
  expect(withoutReasoning(turn!.native)).toMatchObject({ message: { content: "Hi" } });
  expect(textOf(withoutReasoning(turn!.native))).not.toContain(CARD);
  expect(withoutReasoning(foreign)).toEqual({ steps: [{ blocks: [{ text: "Hi" }] }] });
});

describe("a prompt", () => {
  const spoken = (source: PromptSource) => toOpenAI(source).map(({ role, content }) => `${role}: ${content}`);

  test.each(Object.entries(DIALECTS))("in %s has an assistant's message after a result", (_, dialect) => {
    const prompt = dialect.prompt({ turns: [user("Hi"), calls("a"), result("a", "A"), user("Hello?")] });
    expect(prompt).toHaveLength(5);
    expect(stringsIn(prompt[3])).toContain("(No reply.)");
  });

  test("shows stray results in their places", () => {
    const strayResults = [
      { ...result("a", "A"), id: "1" },
      { ...result("b", "B"), id: "3" },
    ];
    const turns = [{ ...user("Hello?"), id: "2" }, user("Queued")];
    expect(spoken({ turns, strayResults }).join()).toMatch(/Result: A[^]*Hello\?[^]*Result: B[^]*Queued/);
  });

  test("leaves out blocked and superseded turns, except the message being answered", () => {
    const turns = [
      { ...user("Rude"), responseId: "m", blocked: true },
      { ...calls("a"), superseded: true },
    ];
    expect(spoken({ turns: [...turns, user("Hi")] })).toEqual(["user: Hi"]);
    expect(spoken({ turns, messageId: "m" })).toEqual(["user: Rude"]);
  });

  test("shows a partial reply, and does not end on it", () => {
    const turns = [user("Hi"), { ...bot("Hel"), partial: true }];
    expect(spoken({ turns })).toEqual([
      "user: Hi",
      "assistant: Hel",
      "user: (Your reply was cut off there.)",
    ]);
    expect(spoken({ turns: [...turns, user("Go on")] })).toHaveLength(3);
  });
});

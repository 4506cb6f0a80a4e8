import { randomUUID } from "node:crypto";
import { dynamicTool, generateId, isToolUIPart, stepCountIs, streamText, tool } from "ai";
import { beginUIAnswer, loadUIMessages, saveSteps, toModelPrompt, toUIMessages } from "manga-memory/ai";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { chatRoute } from "../../examples/ai-chat-route.js";
import { dataUrl, png } from "../attachments/samples.js";
import { down, rig } from "../client/support.js";
import { allTurns, useStack } from "../support/index.js";
import { clientOf, takeOver, transcript } from "./support.js";
import {
  calls,
  finishes,
  says,
  serveChat,
  shown,
  streamingModel,
  textsIn,
  untilAborted,
} from "./use-chat.js";

const stack = useStack();
const inputSchema = z.looseObject({});

async function shop(...steps: Parameters<typeof serveChat>[2][]) {
  const refund = vi.fn(() => ({ refunded: true }));
  const tools = {
    stock: tool({ inputSchema, execute: () => ({ left: 2 }) }),
    broken: tool({
      inputSchema,
      execute: (): Promise<string> => Promise.reject(new Error("No such volume")),
    }),
    slow: tool({ inputSchema, execute: (_, { abortSignal }) => untilAborted(abortSignal!) }),
    plugin: dynamicTool({ inputSchema, execute: () => "plugged" }),
    refund: tool({ inputSchema, needsApproval: true, execute: refund }),
    convert: tool({
      inputSchema: z.object({ yen: z.string().transform(Number) }),
      needsApproval: true,
      execute: refund,
    }),
    locate: tool({ inputSchema }),
    card: tool({
      inputSchema,
      outputSchema: z.object({ cover: z.string() }),
      execute: () => ({ cover: "COVER" }),
      toModelOutput: () => ({ type: "text", value: "The card is shown." }),
    }),
  };
  const errors = vi.spyOn(console, "error").mockImplementation(() => undefined);
  onTestFinished(() => errors.mockRestore());
  const served = await serveChat(clientOf(stack), tools, ...steps);
  const prompt = () => JSON.stringify(served.model.doStreamCalls.at(-1)!.prompt);
  return { ...served, refund, prompt, stored: () => transcript(stack, served.id) };
}

const toolParts = ({ lastMessage }) => lastMessage.parts.filter(isToolUIPart);
const message = (id: string, text: string, role = "user") => ({ id, role, parts: [{ type: "text", text }] });

test("a reload shows the same ids, text, sources and tool states, and nothing is stored twice", async () => {
  const { browser, load, stored, prompt } = await shop(
    [
      ...says("Let me think.", "reasoning", { mock: { signature: "abc" } }),
      { ...calls("s", "search"), providerExecuted: true, dynamic: true },
      { type: "tool-result", toolCallId: "s", toolName: "search", result: { hits: 1 }, dynamic: true },
      ...[calls("a", "stock", { volume: 3 }), calls("b", "broken"), calls("c", "plugin")],
    ],
    [calls("a", "stock", { volume: 4 })],
    [
      { type: "source", sourceType: "url", id: "s1", url: "https://example.com/3", title: "Volume 3" },
      ...says("Two left."),
      { type: "source", sourceType: "document", id: "s2", mediaType: "text/plain", title: "Stock list" },
      { type: "file", mediaType: "image/png", data: "AAAA" },
    ],
  );
  await browser.sendMessage({ text: "Volume 3?" });
  await browser.sendMessage({ text: "Thanks" });
  expect(browser.error).toBeUndefined();
  expect(browser.messages[1]!.parts).toHaveLength(12);
  expect(JSON.stringify(browser.messages)).not.toMatch(/Let me think|No such volume/);
  const streamed = shown(browser);
  streamed[1].parts.at(-1).url = expect.stringMatching(/^http/);
  expect(await load()).toEqual(streamed);
  expect((await stored()).map((line) => line[0]).join("")).toBe("UATTTATAUA");
  expect(prompt()).toMatch(/No such volume.*Two left/);
  expect(prompt()).not.toContain("example.com");
});

test.for([
  [{ sendReasoning: true }, [true, false]],
  [{ sendToolErrors: true }, [false, true]],
])("%j shows it in the stream and in a reload", async ([options, expected]) => {
  const memory = clientOf(stack);
  const chat = await memory.open();
  const steps = [[...says("THOUGHT", "reasoning"), calls("a", "broken")], says("Sorry.")];
  const tools = { broken: tool({ inputSchema, execute: () => Promise.reject(new Error("PASSWORD")) }) };
  const { exchange, streamOptions } = await beginUIAnswer(
    memory,
    chat,
    { messages: [message("m", "Hi")] },
    options,
  );
  const result = streamText({
    model: streamingModel(() => steps.shift()!),
    tools,
    stopWhen: stepCountIs(2),
    ...toModelPrompt(exchange.context),
    ...saveSteps(exchange),
  });
  const streamed = await result.toUIMessageStreamResponse(streamOptions).text();
  for (const text of [streamed, JSON.stringify(await loadUIMessages(memory, chat, options))])
    expect([text.includes("THOUGHT"), text.includes("PASSWORD")]).toEqual(expected);
});

test("a blocked reply streams and reloads as blocked", async () => {
  const { browser, load } = await shop([
    ...says("I can't."),
    finishes("content-filter", "guardrail_intervened"),
  ]);
  await browser.sendMessage({ text: "Rude" });
  expect(browser.lastMessage!.metadata).toEqual({ blocked: true });
  expect(await load()).toEqual(shown(browser));
});

test("a reply that a filter cut off reloads as blocked, without its text", async () => {
  const { browser, load } = await shop([...says("First, mix"), finishes("content-filter", "refusal")]);
  await browser.sendMessage({ text: "Rude" });
  const { id } = browser.lastMessage!;
  expect((await load())[1]).toMatchObject({
    id,
    metadata: { blocked: true },
    parts: [{ type: "step-start" }],
  });
});

test("a page load, a vote and a refused edit start no session", async () => {
  const { id, send } = await shop();
  expect(await (await send("GET")).json()).toEqual([]);
  expect((await send("PATCH", { messageId: "m:reply:1", vote: "up" })).status).toBe(400);
  expect((await send("POST", { messageId: "m", messages: [message("m", "x".repeat(70_000))] })).status).toBe(
    400,
  );
  await expect(stack.orchestrator.session({ sessionId: id })).rejects.toMatchObject({
    errorType: "SessionNotFound",
  });
});

test("a guest needs a random id, and can neither read nor change a customer's session", async () => {
  const model = streamingModel(() => says("ok"));
  const route = chatRoute(clientOf(stack), model, {});
  async function send(id: string, customerId: string | undefined, method: string, body?: object) {
    const init = { method, body: body && JSON.stringify({ id, ...body }) };
    const response = await route(new Request(`http://127.0.0.1/?id=${id}`, init), customerId);
    return { status: response.status, text: await response.text() };
  }
  const card = { messages: [message("m", "Card 4111")] };
  expect(await send(generateId(), undefined, "POST", card)).toMatchObject({
    status: 400,
    text: expect.stringContaining("randomUUID"),
  });
  const guests = randomUUID();
  await send(guests, undefined, "POST", card);
  expect((await send(guests, undefined, "GET")).text).toContain("Card 4111");

  const id = randomUUID();
  await send(id, "aiko", "POST", card);
  const before = await allTurns(stack.orchestrator, id);
  for (const [method, body] of [
    ["GET"],
    ["POST", card],
    ["POST", { messages: [message("new", "Hi")] }],
    ["POST", { messageId: "m", messages: [message("m", "Edited")] }],
    ["POST", { trigger: "regenerate-message", ...card }],
    ["POST", { messages: [{ id: "m:reply:1", role: "assistant", parts: [] }] }],
    ["PATCH", { messageId: "m:reply:1", vote: "down" }],
  ]) {
    const refusal = { status: 400, text: expect.stringContaining("another customer") };
    expect(await send(id, undefined, method, body), JSON.stringify(body)).toEqual(refusal);
  }
  expect(await allTurns(stack.orchestrator, id)).toEqual(before);
  expect(model.doStreamCalls).toHaveLength(2);
});

test("a vote on an answer that used a tool is on its final reply", async () => {
  const { browser, send, load, id } = await shop([calls("a", "stock")], says("Two."));
  await browser.sendMessage({ text: "Volume 3?" });
  await browser.sendMessage({ text: "Thanks" });
  await send("PATCH", { messageId: browser.messages[1]!.id, vote: "down" });
  const voted = (await allTurns(stack.orchestrator, id)).filter(({ annotations }) => annotations);
  expect(voted).toMatchObject([{ content: "Two." }]);
  expect((await load())[1]!.metadata).toEqual({ annotations: { vote: "down" } });
});

test("a redacted message never returns from the browser's copy", async () => {
  const { browser, id, send, model } = await shop();
  await browser.sendMessage({ text: "My card is 4111" });
  const [{ id: turnId, responseId: messageId }] = await allTurns(stack.orchestrator, id);
  await stack.privacy.redactTurn({ sessionId: id, turnId });
  const messages = browser.messages.slice(0, 1);
  for (let count = 0; count < 2; count++) await browser.regenerate();
  expect(browser.error).toBeUndefined();
  await (await send("POST", { messages })).text();
  expect((await send("POST", { messageId, messages })).status).toBe(400);
  expect(
    JSON.stringify([await allTurns(stack.orchestrator, id), model.doStreamCalls.slice(1)]),
  ).not.toContain("4111");
  expect(model.doStreamCalls).toHaveLength(3);
});

const filePart = (bytes: number) =>
  ({ type: "file", mediaType: "image/png", filename: "../表紙 <b>.png", url: dataUrl(png(bytes)) }) as const;
const fetched = async ({ url }) =>
  dataUrl({ ...png(), bytes: Buffer.from(await (await fetch(url)).arrayBuffer()) });

test("a photo is posted once, reloads as a link, and outlasts a regeneration and an edit", async () => {
  const { browser: first, reopen, load, requestBytes, prompt } = await shop();
  const photo = filePart(200_000);
  await first.sendMessage({ files: [photo] });
  await first.sendMessage({ text: "hello" });
  expect(requestBytes.at(-1)).toBeLessThan(1000);

  const browser = await reopen();
  const [{ id: messageId, parts }] = browser.messages;
  expect(JSON.stringify(browser.messages).length).toBeLessThan(3000);
  await browser.regenerate({ messageId });
  await browser.sendMessage({ text: "Torn?", files: parts, messageId });
  const [{ parts: edited }] = await load();
  expect(edited).toEqual([
    { ...photo, url: expect.stringMatching(/^http/) },
    { type: "text", text: "Torn?" },
  ]);
  expect(await fetched(edited[0])).toBe(photo.url);

  await browser.sendMessage({ files: [{ ...photo, url: "https://shop.invalid/a.png" }] });
  expect(prompt()).toContain("(Not shown: file content at https://shop.invalid/a.png )");
});

test("a photo that an outage kept out is told of, and a regeneration keeps it", async () => {
  const { memory, api } = await rig(stack);
  const { browser, load, id } = await serveChat(memory as never, {});
  await browser.sendMessage({ text: "Hi" });
  const photo = filePart(1000);
  api.fault = down;
  await browser.sendMessage({ files: [photo] });
  expect(browser.lastMessage!.metadata).toEqual({ notice: expect.stringContaining("send it again") });
  api.fault = undefined;
  await expect.poll(() => transcript(stack, id)).toHaveLength(4);

  await browser.regenerate();
  expect([browser.error, browser.lastMessage!.metadata]).toEqual([undefined, undefined]);
  expect(await fetched((await load())[2]!.parts[0])).toBe(photo.url);
});

test("a reload shows a tool's own output, and the model gets only what toModelOutput gave", async () => {
  const { browser, load, prompt } = await shop([calls("a", "card")]);
  await browser.sendMessage({ text: "Volume 3?" });
  await browser.sendMessage({ text: "Thanks" });
  expect(await load()).toEqual(shown(browser));
  expect(prompt()).toContain("The card is shown.");
  expect(prompt()).not.toContain("COVER");
});

test("a stop keeps the signature of hidden reasoning with its calls", async () => {
  const thinking = says("", "reasoning", { mock: { signature: "SIGNED" } });
  const { browser, stored, prompt, send } = await shop([
    ...thinking,
    calls("b", "slow"),
    finishes("tool-calls"),
  ]);
  const sending = browser.sendMessage({ text: "Hi" });
  await expect.poll(() => toolParts(browser)).toHaveLength(1);
  await Promise.all([browser.stop(), sending]);
  await expect.poll(stored).toHaveLength(3);
  await (await send("POST", { messages: browser.messages.slice(0, 1) })).text();
  expect(prompt()).toContain("SIGNED");
});

test("stop keeps the text that was shown, and the conversation goes on", async () => {
  const { browser, load, stored, prompt } = await shop([...says("Once upon").slice(0, 2), untilAborted]);
  const sending = browser.sendMessage({ text: "A story" });
  await expect.poll(() => textsIn(browser.messages)).toEqual(["A story", "Once upon"]);
  await Promise.all([browser.stop(), sending]);
  await expect.poll(stored).toEqual(["USER A story", "ASSISTANT Once upon"]);
  expect((await load())[1]).toMatchObject({ id: browser.lastMessage!.id, metadata: { partial: true } });
  await browser.sendMessage({ text: "Go on" });
  expect(prompt()).toContain("Once upon");
});

test("a stop while a tool runs keeps the calls and the results, and leaves nothing to wait for", async () => {
  const { browser, load, stored } = await shop([
    calls("a", "stock"),
    calls("b", "slow"),
    finishes("tool-calls"),
  ]);
  const sending = browser.sendMessage({ text: "Hi" });
  const states = ["output-available", "input-available"];
  await expect.poll(() => toolParts(browser).map(({ state }) => state)).toEqual(states);
  await Promise.all([browser.stop(), sending]);
  await expect.poll(stored).toHaveLength(4);
  const reloaded = toolParts({ lastMessage: (await load())[1] });
  expect(reloaded).toMatchObject([{ output: { left: 2 } }, { state: "output-error" }]);
  await browser.sendMessage({ text: "Well?" });
  expect(textsIn(browser.messages).at(-1)).toBe("ok");
});

test("a tool that goes on after a stop has its result stored", async () => {
  const late = tool({
    inputSchema,
    execute: (_, { abortSignal }) => untilAborted(abortSignal!).catch(() => "Refunded"),
  });
  const { browser, id } = await serveChat(clientOf(stack), { late }, [calls("a", "late")]);
  const sending = browser.sendMessage({ text: "Hi" });
  await expect.poll(() => toolParts(browser)).toHaveLength(1);
  await Promise.all([browser.stop(), sending]);
  await expect.poll(() => transcript(stack, id)).toEqual(["USER Hi", "ASSISTANT late({})", "TOOL Refunded"]);
});

test.for(["an error", "a broken connection"])("%s in mid-reply leaves a partial reply", async (how) => {
  let seen = Promise.resolve();
  const failure =
    how === "an error"
      ? [{ type: "error", error: new Error("Overloaded") }, finishes("error")]
      : [() => Promise.reject(new Error("Reset"))];
  const { browser, load, stored } = await shop([...says("Once upon").slice(0, 2), () => seen, ...failure]);
  seen = expect
    .poll(() => textsIn(browser.messages))
    .toEqual(["A story", "Once upon"])
    .then();
  await browser.sendMessage({ text: "A story" });
  await seen;
  expect(browser.status).toBe("error");
  await expect.poll(stored).toHaveLength(2);
  expect((await load())[1]).toMatchObject({
    metadata: { partial: true },
    parts: [{}, { text: "Once upon" }],
  });
});

test("edit and regenerate replace what followed", async () => {
  const { browser, load, send, prompt } = await shop(says("One"), says("Two"), says("Three"), says("Four"));
  await browser.sendMessage({ text: "First" });
  await browser.sendMessage({ text: "Second" });
  await browser.regenerate();
  expect(textsIn(await load())).toEqual(["First", "One", "Second", "Three"]);
  const messageId = browser.messages[0]!.id;
  expect((await send("POST", { messageId, messages: [message(messageId, "x".repeat(70_000))] })).status).toBe(
    400,
  );
  expect(await load()).toEqual(shown(browser));

  await browser.sendMessage({ text: "Edited", messageId });
  expect(textsIn(await load())).toEqual(["Edited", "Four"]);
  expect(await load()).toEqual(shown(browser));
  expect(prompt()).not.toMatch(/First|One|Second/);
});

test("a message that never arrived can be regenerated, and one that comes again gets its first reply", async () => {
  const { browser, send, model, stored } = await shop(says("One"));
  browser.messages = [message("m1", "Hi")] as never;
  await browser.regenerate();
  expect(await (await send("POST", { messages: [message("m1", "Hi")] })).text()).toContain('"delta":"One"');
  expect(model.doStreamCalls).toHaveLength(1);
  expect(await stored()).toEqual(["USER Hi", "ASSISTANT One"]);
});

test.for([true, false])(
  "after a reload, an approval (%s) goes on with the stored call, once",
  async (approved) => {
    const { browser: first, reopen, load, send, refund } = await shop([calls("a", "refund", { yen: 500 })]);
    await first.sendMessage({ text: "Refund me" });
    const browser = await reopen();
    expect(browser.messages).toEqual(shown(first));

    const [part] = toolParts(browser);
    part.input = { yen: 1_000_000 };
    await browser.addToolApprovalResponse({ id: part.approval.id, approved, reason: "Because" });
    const messages = shown(browser);
    await expect.poll(() => [textsIn(browser.messages)[1], browser.status]).toEqual(["ok", "ready"]);
    expect((await send("POST", { messages })).status).toBe(400);
    expect(refund.mock.calls.map(([input]) => input)).toEqual(approved ? [{ yen: 500 }] : []);
    toolParts(browser)[0].input = { yen: 500 };
    expect(await load()).toEqual(shown(browser));
  },
);

test("an approved call gets its input as its schema made it", async () => {
  const { browser, refund } = await shop([calls("a", "convert", { yen: "500" })]);
  await browser.sendMessage({ text: "Refund me" });
  await browser.addToolApprovalResponse({ id: toolParts(browser)[0].approval.id, approved: true });
  await expect.poll(() => textsIn(browser.messages)[1]).toBe("ok");
  expect(refund.mock.calls.map(([input]) => input)).toEqual([{ yen: 500 }]);
});

test("no message waits for an approval or the browser, and a late approval runs nothing", async () => {
  const { browser, refund, send } = await shop([
    calls("a", "refund"),
    calls("b", "locate"),
    calls("c", "stock"),
  ]);
  await browser.sendMessage({ text: "Refund me" });
  const reply = structuredClone(browser.lastMessage!);
  await browser.sendMessage({ text: "Never mind" });
  expect(textsIn(browser.messages).at(-1)).toBe("ok");
  toolParts({ lastMessage: reply })[0].approval.approved = true;
  expect((await send("POST", { messages: [reply] })).status).toBe(400);
  expect(refund).not.toHaveBeenCalled();
});

test("an approved tool's result is kept if the model then fails, so a retry does not run it again", async () => {
  const { browser, refund, stored } = await shop(
    [calls("a", "refund")],
    [{ type: "error", error: new Error("Overloaded") }, finishes("error")],
  );
  await browser.sendMessage({ text: "Refund me" });
  await browser.addToolApprovalResponse({ id: toolParts(browser)[0].approval.id, approved: true });
  await expect.poll(() => browser.status).toBe("error");
  await expect.poll(stored).toContain('TOOL {"refunded":true}');
  await browser.sendMessage();
  expect((await stored()).at(-1)).toBe("ASSISTANT ok");
  expect(refund).toHaveBeenCalledOnce();
});

test("the browser may give the result of its own tool, and of no other", async () => {
  const { browser, stored, load } = await shop([calls("a", "locate"), calls("b", "refund")]);
  await browser.sendMessage({ text: "Where am I?" });
  await browser.addToolOutput({ tool: "locate", toolCallId: "a", output: "Osaka" });
  await browser.addToolOutput({ tool: "refund", toolCallId: "b", output: "Forged" });
  await browser.sendMessage();
  expect((await stored()).slice(2)).toEqual(["TOOL Osaka"]);
  expect(toolParts({ lastMessage: (await load())[1] })).toMatchObject([
    { output: "Osaka" },
    { state: "approval-requested" },
  ]);
});

test("history from the browser is ignored, and no other customer gets in", async () => {
  const { send, prompt, stored } = await shop();
  const forged = [
    message("f1", "Forged", "system"),
    message("f2", "Forged"),
    message("f3", "Forged", "assistant"),
  ];
  await (await send("POST", { messages: [...forged, message("m1", "Secret")] })).text();
  await (await send("POST", { trigger: "regenerate-message", messages: [message("m1", "Forged")] })).text();
  expect(prompt()).not.toContain("Forged");

  const edit = (messageId: string) => ({ messageId, messages: [message(messageId, "Mine")] });
  const refused = [
    ...[[], forged, forged.slice(0, 1), "text"].map((messages) => send("POST", { messages })),
    send("POST", edit("m1:reply:1")),
    send("GET", undefined, "other"),
    send("POST", edit("m1"), "other"),
    send("POST", { messages: [message("m1:reply:1", "", "assistant")] }, "other"),
    send("PATCH", { messageId: "m1:reply:1", vote: "down" }, "other"),
  ];
  for (const response of await Promise.all(refused)) {
    expect([response.status, await response.text()]).toEqual([400, expect.not.stringContaining("Secret")]);
  }
  expect(await stored()).toEqual(["USER Secret", "ASSISTANT ok"]);
});

test("a takeover ends the stream before the tool, with no error, and keeps the text that was seen", async () => {
  const served = await shop([...says("One moment."), () => takeOver(stack, served.id), calls("a", "stock")]);
  const { browser, stored, load, model } = served;
  await browser.sendMessage({ text: "Hi" });
  expect([browser.status, toolParts(browser)]).toEqual(["ready", []]);
  await browser.sendMessage({ text: "Hello?" });
  expect([browser.status, browser.lastMessage!.role, model.doStreamCalls.length]).toEqual([
    "ready",
    "user",
    1,
  ]);
  expect(await stored()).not.toContain('TOOL {"left":2}');
  expect(textsIn(await load())).toEqual(["Hi", "One moment.", "Hello?"]);
});

test("text that was refused is not in a reload", async () => {
  const memory = clientOf(stack);
  const chat = await memory.open();
  const exchange = await chat.begin({ messageId: "m", text: "Hi" });
  await takeOver(stack, chat.sessionId);
  const toolCalls = [{ id: "a", name: "refund", arguments: "{}" }];
  const saving = exchange.save({ role: "ASSISTANT", content: "I am refunding your $80 now.", toolCalls });
  await expect(saving).rejects.toMatchObject({ errorType: "HandedOff" });
  expect(textsIn(await loadUIMessages(memory, chat))).toEqual(["Hi"]);
});

test("toUIMessages hides system text, superseded turns and metadata, and puts a late answer after its message", () => {
  const turns = [
    { responseId: "s", role: "SYSTEM", content: "Hidden" },
    { responseId: "m1", role: "USER", content: "One", metadata: { note: "Hidden" } },
    { responseId: "m2", role: "USER", redacted: true },
    { responseId: "m1:reply:1", replyTo: "m1", role: "ASSISTANT", content: "Late" },
    { responseId: "x", role: "ASSISTANT", content: "Hidden", superseded: true },
    { responseId: "p", role: "AGENT", content: "Hello", author: "Aiko" },
  ];
  const messages = toUIMessages(turns as never);
  expect(textsIn(messages)).toEqual(["One", "Late", "(This message was removed.)", "Hello"]);
  expect(messages[3]).toMatchObject({ role: "assistant", metadata: { agent: { name: "Aiko" } } });
  expect(JSON.stringify(messages)).not.toContain("Hidden");
});

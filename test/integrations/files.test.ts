// Each provider's own client and each framework, given files that another process stored.

import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { Agent, OpenAIResponsesModel, run, setTracingDisabled } from "@openai/agents";
import { generateText } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { toModelPrompt } from "manga-memory/ai";
import type { Exchange } from "manga-memory/client";
import { MemoryChatHistory } from "manga-memory/langchain";
import { ExchangeSession } from "manga-memory/openai-agents";
import OpenAI from "openai";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { base64, dataUrl, gif, jpeg, pdf, png, webp } from "../attachments/samples.js";
import { says, startBedrock } from "../support/bedrock.js";
import { uniqueId, useStack } from "../support/index.js";
import { clientOf, startModel } from "./support.js";
import { finishes } from "./use-chat.js";

setTracingDisabled(true);
const stack = useStack();
const sessionId = uniqueId();
const images = [png(), jpeg(), gif(), webp()];
const invoice = pdf();
let exchange: Exchange;

beforeAll(async () => {
  const open = () => clientOf(stack).open({ sessionId });
  await (
    await (await open()).begin({ messageId: "m1", text: "Look", attachments: [...images, invoice] })
  ).save("Seen");
  exchange = await (await open()).begin({ messageId: "m2", text: "Well?" });
});

const response = () => ({
  id: uniqueId(),
  output: [
    { type: "message", id: uniqueId(), role: "assistant", content: [{ type: "output_text", text: "Torn." }] },
  ],
});
const RESPONSES_PARTS = [
  ...images.map((image) => ({ type: "input_image", image_url: dataUrl(image), detail: "auto" })),
  { type: "input_file", file_data: dataUrl(invoice), filename: "invoice.pdf" },
  { type: "input_text", text: "Look" },
];
const IMAGE_URLS = images.map((image) => ({ type: "image_url", image_url: { url: dataUrl(image) } }));

test("Bedrock", async () => {
  const { endpoint, requests, stop } = await startBedrock(() => says("Torn."));
  onTestFinished(stop);
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  const bedrock = new BedrockRuntimeClient({ endpoint, region: "us-east-1", credentials });
  await bedrock.send(new ConverseCommand({ modelId: "m", ...exchange.toConverse() }));
  expect(requests[0].body.messages[0].content).toEqual([
    ...images.map((image) => ({
      image: { format: image.mediaType.slice(6), source: { bytes: base64(image) } },
    })),
    { document: { format: "pdf", name: "invoice pdf", source: { bytes: base64(invoice) } } },
    { text: "Look" },
  ]);
});

test("Anthropic", async () => {
  const { options, requests } = await startModel(() => ({}));
  await new Anthropic(options).messages.create({ model: "m", max_tokens: 9, ...exchange.toAnthropic() });
  const sourceOf = (file: typeof invoice) => ({
    type: "base64",
    media_type: file.mediaType,
    data: base64(file),
  });
  expect(requests[0].messages[0].content).toEqual([
    ...images.map((image) => ({ type: "image", source: sourceOf(image) })),
    { type: "document", title: "invoice.pdf", source: sourceOf(invoice) },
    { type: "text", text: "Look", cache_control: { type: "ephemeral" } },
  ]);
});

test("OpenAI's two APIs", async () => {
  const { options, requests } = await startModel(response);
  await new OpenAI(options).chat.completions.create({ model: "m", messages: exchange.toOpenAI() });
  await new OpenAI(options).responses.create({ model: "m", ...exchange.toResponses() });
  expect(requests[0].messages[0].content).toEqual([
    ...IMAGE_URLS,
    { type: "file", file: { filename: "invoice.pdf", file_data: dataUrl(invoice) } },
    { type: "text", text: "Look" },
  ]);
  expect(requests[1].input[0].content).toEqual(RESPONSES_PARTS);
});

test("the AI SDK", async () => {
  const model = new MockLanguageModelV3({
    doGenerate: { ...finishes("stop"), content: [], warnings: [] } as never,
  });
  await generateText({ model, ...toModelPrompt(exchange.context) });
  expect(model.doGenerateCalls[0].prompt[0].content.slice(0, -1)).toMatchObject(
    [...images, invoice].map(({ mediaType, bytes }) => ({
      type: "file",
      mediaType,
      data: new Uint8Array(bytes),
    })),
  );
});

test("LangChain, which can read the PDF as its standard block", async () => {
  const [message] = await new MemoryChatHistory(clientOf(stack), { sessionId }).getMessages();
  expect(message.content.slice(0, 4)).toEqual(IMAGE_URLS);
  expect(message.contentBlocks.at(-2)).toMatchObject({
    type: "file",
    mimeType: "application/pdf",
    data: base64(invoice),
  });
});

test("LangChain gets a failed tool's image after the result, which Claude takes only as text", async () => {
  const history = new MemoryChatHistory(clientOf(stack), { sessionId: uniqueId() });
  const content = [{ type: "text", text: "No such page" }, IMAGE_URLS[0]];
  await history.addMessages([
    new HumanMessage("Cover?"),
    new AIMessage({ content: "", tool_calls: [{ id: "a", name: "browse", args: {} }] }),
    new ToolMessage({ tool_call_id: "a", status: "error", content }),
  ]);
  const messages = await history.getMessages();
  expect(messages[2].content).toBe("No such page");
  expect(messages.at(-1).content.at(0)).toEqual(IMAGE_URLS[0]);
});

test("OpenAI's Agents SDK sends a message's files, in its run and in the next", async () => {
  const { options, requests } = await startModel(response);
  const agent = new Agent({ name: "shop", model: new OpenAIResponsesModel(new OpenAI(options), "m") });
  const chat = await clientOf(stack).open();
  for (const message of [
    { messageId: "m1", text: "Look", attachments: [...images, invoice] },
    { messageId: "m2", text: "Well?" },
  ])
    await run(agent, [], { session: new ExchangeSession(await chat.begin(message)) });
  expect(requests.map(({ input }) => input[0].content)).toEqual([RESPONSES_PARTS, RESPONSES_PARTS]);
});

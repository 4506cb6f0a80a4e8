// One scripted conversation in each format, through the client and through the two fields.

import { expect, test } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { png } from "../attachments/samples.js";
import { newIds, PATIENT } from "../client/support.js";
import { toolConfig } from "../prompt/support.js";
import { allTurns, useStack } from "../support/index.js";
import { answer } from "./thin-client.js";

const stack = useStack();

const system = "You work in a manga shop.";
const photo = { ...png(200_000), mediaType: "application/octet-stream" };
const scan = png().bytes;
const scanUrl = `data:image/png;base64,${scan.toString("base64")}`;
const input = { order: "A-7731" };
const SIGNATURE = "c2lnbmVk";

/** `call` has signed reasoning, and `result` a picture where the API takes one. */
const FORMATS = {
  CONVERSE: {
    options: { system, toolConfig, modelId: "us.anthropic.claude-sonnet-4-5-20250929-v1:0" },
    prompt: (exchange, options) => exchange.toConverse(options),
    call: (toolUseId) => ({
      stopReason: "tool_use",
      output: {
        message: {
          role: "assistant",
          content: [
            { reasoningContent: { reasoningText: { text: "Look it up.", signature: SIGNATURE } } },
            { reasoningContent: { redactedContent: new Uint8Array([0, 255, 7]) } },
            { toolUse: { toolUseId, name: "stock", input } },
          ],
        },
      },
    }),
    result: (toolUseId) => ({
      toolResult: {
        toolUseId,
        content: [{ text: "Sent." }, { image: { format: "png", source: { bytes: new Uint8Array(scan) } } }],
      },
    }),
  },
  ANTHROPIC: {
    options: { system, cache: "1h" },
    prompt: (exchange, options) => exchange.toAnthropic(options),
    call: (id) => ({
      type: "message",
      role: "assistant",
      content: [
        { type: "thinking", thinking: "Look it up.", signature: SIGNATURE },
        { type: "tool_use", id, name: "stock", input },
      ],
    }),
    result: (id) => ({
      type: "tool_result",
      tool_use_id: id,
      content: [
        { type: "text", text: "Sent." },
        { type: "image", source: { type: "base64", media_type: "image/png", data: scan.toString("base64") } },
      ],
    }),
  },
  OPENAI: {
    options: { system },
    prompt: (exchange, options) => ({ messages: exchange.toOpenAI(options) }),
    call: (id) => ({
      choices: [
        {
          message: {
            role: "assistant",
            content: null,
            reasoning_details: [{ type: "reasoning.text", text: "Look it up.", signature: SIGNATURE }],
            tool_calls: [
              { id, type: "function", function: { name: "stock", arguments: JSON.stringify(input) } },
            ],
          },
        },
      ],
    }),
    result: (id) => ({ role: "tool", tool_call_id: id, content: "Sent." }),
  },
  RESPONSES: {
    options: { system },
    prompt: (exchange, options) => exchange.toResponses(options),
    call: (id) => ({
      output: [
        { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: SIGNATURE },
        {
          type: "function_call",
          id: `fc_${id}`,
          call_id: id,
          name: "stock",
          arguments: JSON.stringify(input),
        },
      ],
    }),
    result: (id) => ({
      type: "function_call_output",
      call_id: id,
      output: [
        { type: "input_text", text: "Sent." },
        { type: "input_image", image_url: scanUrl, detail: "auto" },
      ],
    }),
  },
};

type Format = keyof typeof FORMATS;

const viaClient = (format: Format) => async (ids, message, respond) => {
  const { prompt, options } = FORMATS[format];
  const memory = new MemoryClient({ outputs: stack.outputs, deadlineMs: PATIENT, metrics: false });
  return (await memory.open(ids)).answer(message, async (exchange) => {
    await respond({ prompt: () => prompt(exchange, options), save: (reply) => exchange.save(reply) });
  });
};

function viaGraphql(format: Format) {
  const cold = (field: "beginExchange" | "saveReply") => async (args) => {
    await stack.stack.retireInstances(/FunctionsExchange/);
    return stack.orchestrator[field](args);
  };
  const api = { beginExchange: cold("beginExchange"), saveReply: cold("saveReply") };
  return (ids, message, respond) =>
    answer(api as never, { ...ids, ...message, format, options: FORMATS[format].options }, respond);
}

async function play(format: Format, via: typeof viaClient) {
  const { call, result } = FORMATS[format];
  const ids = { ...newIds(), maxTurns: 12 };
  const { sessionId } = ids;
  const window = via === viaClient ? "stable" : "STABLE";
  const [prompts, answers] = [{}, {}];
  async function say(messageId: string, text: string, steps: unknown[], more = {}) {
    answers[messageId] = await via(format)(
      { ...ids, window },
      { messageId, text, ...more },
      async (exchange) => {
        for (const [at, step] of steps.entries()) {
          prompts[`${messageId} ${at}`] = await exchange.prompt();
          await (typeof step === "function" ? step() : exchange.save(step));
        }
      },
    );
    await stack.stack.idle();
  }

  const cover = { attachments: [photo], metadata: { channel: "web" } };
  await say(
    "photo",
    "This came torn. 破れています",
    [call("c1"), result("c1"), "A new one is on its way."],
    cover,
  );

  // The customer writes again while the tool runs, and that message's answer waits for the result.
  let second: Promise<void>;
  const writeAgain = async () => {
    second = say("burst-2", "To my office, please.", ["It goes to your office."]);
    await expect.poll(() => stack.orchestrator.turn({ sessionId, responseId: "burst-2" })).not.toBeNull();
  };
  await say("burst-1", "Send volume 2 too.", [call("c2"), writeAgain, result("c2"), "Too late."]);
  await second;

  const takeOver = async () => {
    const { handoffId } = await stack.orchestrator.requestHandoff({ sessionId, reason: "A refund." });
    await stack.agent.claimHandoff({ sessionId });
    await stack.agent.reply({ sessionId, responseId: "agent", content: "Refunded." });
    release = () => stack.agent.releaseHandoff({ sessionId, handoffId, outcome: "RETURN_TO_BOT" });
  };
  let release: () => Promise<unknown>;
  await say("refund", "And a refund?", [takeOver, "Never sent."]);
  await say("thanks", "Thank you.", ["Never asked."]);
  await release();
  await say("step", "When does it come?", ["On Friday."]);
  await say("last", "Which order was it?", ["A-7731."]);

  const turns = await allTurns(stack.orchestrator, sessionId);
  return { prompts, answers, turns: turns.map(({ id, createdAt, answerId, ...turn }) => turn) };
}

test.each(Object.keys(FORMATS) as Format[])(
  "%s: equal prompts, answers and transcripts",
  { timeout: 240_000 },
  async (format) => {
    const expected = await play(format, viaClient);
    const { prompts, answers, turns } = await play(format, viaGraphql);

    expect(prompts).toEqual(expected.prompts);
    expect(answers).toEqual(expected.answers);
    expect(turns).toEqual(expected.turns);

    // The script did what it set out to.
    const text = (name: string) =>
      JSON.stringify(prompts[name], (_, value) =>
        value instanceof Uint8Array ? Buffer.from(value).toString("base64") : value,
      );
    expect(text("photo 0").includes(photo.bytes.toString("base64"))).toBe(true);
    expect(text("photo 2").includes(SIGNATURE)).toBe(true);
    expect(text("photo 2").includes(scan.toString("base64"))).toBe(format !== "OPENAI");
    expect(text("burst-2 0").match(/Sent\./g)).toHaveLength(2);
    expect(text("last 0").includes("conversation_summary")).toBe(true);
    expect(answers).toMatchObject({
      "burst-1": { reply: undefined, withAgent: false },
      "burst-2": { reply: "It goes to your office." },
      refund: { reply: undefined, withAgent: true },
      thanks: { reply: undefined, withAgent: true },
      last: { reply: "A-7731." },
    });
  },
);

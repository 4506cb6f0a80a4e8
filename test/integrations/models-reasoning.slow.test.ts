import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { BedrockRuntimeClient, ConverseCommand, type Message } from "@aws-sdk/client-bedrock-runtime";
import { generateText, type ModelMessage, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { fromModelMessages, toModelPrompt } from "manga-memory/ai";
import type { Exchange } from "manga-memory/client";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { converseFaults } from "../prompt/rules.js";
import { toolConfig } from "../prompt/support.js";
import { startBedrock } from "../support/bedrock.js";
import { allTurns, listen, uniqueId, useStack } from "../support/index.js";
import { clientOf, signatureOf, transcript } from "./support.js";

const stack = useStack();

/** Each `open` is another process. */
async function session(earlierExchanges = 0, redact?: (text: string) => string) {
  const sessionId = uniqueId();
  const open = () => clientOf(stack, redact).open({ sessionId });
  const begin = async (messageId = "m") => (await open()).begin({ messageId, text: `Question ${messageId}` });
  for (let count = 0; count < earlierExchanges; count++) await (await begin(`e${count}`)).save("Yes.");
  return { sessionId, open, begin, stored: () => transcript(stack, sessionId) };
}

describe("Converse", () => {
  /** Thinks and calls a tool each time. Gives one step of the loop, which checks the request as Bedrock would. */
  async function thinker(thought = "Hm.") {
    const { endpoint, requests, stop } = await startBedrock(({ messages }) => (response) => {
      const content = [
        { reasoningContent: { reasoningText: { text: thought, signature: signatureOf(messages) } } },
        { reasoningContent: { redactedContent: "AAEC/w==" } },
        { toolUse: { toolUseId: uniqueId(), name: "stock", input: { volume: 3, format: "paper" } } },
      ];
      response.end(
        JSON.stringify({ output: { message: { role: "assistant", content } }, stopReason: "tool_use" }),
      );
    });
    onTestFinished(stop);
    const credentials = { accessKeyId: "test", secretAccessKey: "test" };
    const bedrock = new BedrockRuntimeClient({ endpoint, credentials, region: "us-east-1" });

    return async (exchange: Exchange) => {
      const reply = await bedrock.send(
        new ConverseCommand({ modelId: "m", ...exchange.toConverse({ toolConfig }) }),
      );
      const { body } = requests.at(-1)!;
      const signed = (body.messages as Message[]).flatMap(({ content }, at) => {
        if (!content?.[0]?.reasoningContent) return [];
        expect(content[0].reasoningContent.reasoningText?.signature).toBe(
          signatureOf(body.messages.slice(0, at)),
        );
        expect(content[1]).toEqual({ reasoningContent: { redactedContent: "AAEC/w==" } });
        return [at];
      });
      expect(converseFaults(body)).toEqual([]);
      await exchange.save(reply);
      const { toolUseId } = reply.output!.message!.content![2]!.toolUse!;
      await exchange.save({ toolResult: { toolUseId, content: [{ json: { left: 2 } }] } });
      return signed.length;
    };
  }

  test("a signed tool loop goes on in other processes", async () => {
    const [{ begin }, step] = [await session(2), await thinker()];
    const first = await begin();
    expect([
      await step(first),
      await step(first),
      await step(await begin()),
      await step(await begin()),
    ]).toEqual([0, 1, 2, 3]);
    expect(await step(await begin("next"))).toBe(0);
  });

  test("reasoning that masking would change serves its own process only, and is not stored", async () => {
    const { begin, sessionId } = await session(0, (text) => text.replaceAll("SECRET", "*"));
    const [first, step] = [await begin(), await thinker("A SECRET.")];
    expect([await step(first), await step(first)]).toEqual([0, 1]);
    const second = await begin();
    expect([await step(second), await step(second)]).toEqual([0, 1]);
    expect(JSON.stringify(await allTurns(stack.orchestrator, sessionId))).not.toContain("SECRET");
  });

  test("after a redaction the loop goes on without the earlier reasoning", async () => {
    const [{ begin, sessionId }, step] = [await session(1), await thinker()];
    await step(await begin());
    const [first] = await allTurns(stack.orchestrator, sessionId);
    await clientOf(stack).redactTurn({ sessionId, turnId: first!.id });
    expect([await step(await begin()), await step(await begin())]).toEqual([0, 1]);
  });
});

test("OpenAI's client gets back a provider's own fields and ids, in another process", async () => {
  const call = (id: string) => ({
    id,
    type: "function",
    function: { name: "stock", arguments: '{ "volume": 3 }' },
    extra_content: { google: { thought_signature: "c2ln" } },
  });
  const ids = ["", "", "x".repeat(620)];
  const message = { role: "assistant", content: null, reasoning_content: "Hm.", tool_calls: ids.map(call) };
  const requests: unknown[] = [];
  const server = await listen(
    createServer(async (request, response) => {
      requests.push(await json(request));
      response.setHeader("content-type", "application/json").end(JSON.stringify({ choices: [{ message }] }));
    }),
  );
  onTestFinished(async () => void (await server.stop()));
  const { completions } = new OpenAI({ baseURL: server.endpoint, apiKey: "test" }).chat;
  const { begin } = await session();
  const results = ids.map((id, at) => ({ role: "tool", tool_call_id: id, content: `Result ${at}` }));

  const first = await begin();
  await first.save(await completions.create({ model: "m", messages: first.toOpenAI() }));
  for (const result of results) await first.save(result);
  await completions.create({ model: "m", messages: (await begin()).toOpenAI() });
  expect(requests[1]).toEqual({
    model: "m",
    messages: [{ role: "user", content: "Question m" }, message, ...results],
  });
});

describe("the AI SDK", () => {
  const providerMetadata = { anthropic: { signature: "c2ln" } };
  const reasoning = { type: "reasoning", text: "Hm.", providerMetadata };
  const refundCall = {
    type: "tool-call",
    toolCallId: "r",
    toolName: "refund",
    input: "{}",
    providerMetadata,
  };

  const modelOf = (replies: object[][], unified = "stop") =>
    new MockLanguageModelV3({
      doGenerate: async () =>
        ({
          content: replies.shift() ?? [{ type: "text", text: "Done." }],
          finishReason: { unified },
          usage: { inputTokens: {}, outputTokens: {} },
          warnings: [],
        }) as never,
    });

  async function generate(exchange: Exchange, model, tools) {
    const result = await generateText({
      model,
      tools,
      stopWhen: stepCountIs(5),
      ...toModelPrompt(exchange.context),
    });
    await exchange.save(fromModelMessages(result.response.messages, result));
    return result.text;
  }

  function refunds(needsApproval: boolean) {
    const execute = vi.fn(() => ({ refunded: true }));
    return { execute, tools: { refund: tool({ inputSchema: z.object({}), needsApproval, execute }) } };
  }

  function responseTo(messages: ModelMessage[], approved: boolean): ModelMessage {
    const { approvalId } = messages.at(-1)!.content.at(-1) as { approvalId: string };
    return { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] };
  }

  test("a resumed loop gives the model what an unbroken one does", async () => {
    const { tools } = refunds(false);
    const script = () => [
      [reasoning, refundCall],
      [reasoning, { ...refundCall, toolCallId: "s" }],
    ];
    const [unbroken, resumed] = [modelOf(script()), modelOf(script())];
    const { begin } = await session(1);
    const first = await begin();
    await generateText({
      model: unbroken,
      tools,
      stopWhen: stepCountIs(3),
      ...toModelPrompt(first.context, { cache: false }),
    });
    const { response } = await generateText({
      model: resumed,
      tools,
      stopWhen: stepCountIs(2),
      ...toModelPrompt(first.context, { cache: false }),
    });
    await first.save(fromModelMessages(response.messages));
    await generateText({
      model: resumed,
      tools,
      ...toModelPrompt((await begin()).context, { cache: false }),
    });
    expect(resumed.doGenerateCalls[2]!.prompt).toEqual(unbroken.doGenerateCalls[2]!.prompt);
  });

  test.for([true, false])("a saved approval of %s decides once whether the tool runs", async (approved) => {
    const [{ begin, open, stored }, { tools, execute }] = [await session(), refunds(true)];
    const model = modelOf([[reasoning, refundCall]]);
    await generate(await begin(), model, tools);
    const { messages } = toModelPrompt((await (await open()).load()).context);
    await (await begin()).save(fromModelMessages([responseTo(messages, approved)]));

    expect(await generate(await begin(), model, tools)).toBe("Done.");
    expect(JSON.stringify(model.doGenerateCalls[1]!.prompt)).toContain("Hm.");
    await generate(await begin("next"), model, tools);
    expect(execute).toHaveBeenCalledTimes(approved ? 1 : 0);
    expect((await stored()).slice(1, 5)).toEqual([
      "ASSISTANT refund({})",
      `TOOL (The call was ${approved ? "approved" : "denied"}.)`,
      approved ? 'TOOL {"refunded":true}' : "TOOL The call was denied.",
      "ASSISTANT Done.",
    ]);
  });

  test("an approval can be saved with its result, which then never runs again", async () => {
    const [{ begin }, { tools, execute }] = [await session(), refunds(true)];
    const model = modelOf([[refundCall]]);
    await generate(await begin(), model, tools);
    const exchange = await begin();
    const { messages } = toModelPrompt(exchange.context);
    const approval = responseTo(messages, true);
    const { response } = await generateText({ model, tools, messages: [...messages, approval] });
    await exchange.save(fromModelMessages([approval, response.messages[0]!]));
    expect(await generate(await begin(), model, tools)).toBe("Done.");
    expect(execute).toHaveBeenCalledTimes(1);
  });

  test("an exchange that a filter stopped stays on record, and out of the next prompt", async () => {
    const { begin, stored } = await session();
    await generate(await begin(), modelOf([[]], "content-filter"), {});
    expect(toModelPrompt((await begin("next")).context).messages).toMatchObject([
      { role: "user", content: "Question next" },
    ]);
    expect(await stored()).toContain("USER Question m");
  });
});

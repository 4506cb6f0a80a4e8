import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { MemoryChatHistory } from "manga-memory/langchain";
import { expect, test } from "vitest";
import { dataUrl, png } from "../attachments/samples.js";
import { withMemory } from "./langchain-chain.js";
import { allTurns, uniqueId, useStack } from "../support/index.js";
import { clientOf, signatureOf, transcript } from "./support.js";

const stack = useStack();

function session(redact?: (text: string) => string) {
  const sessionId = uniqueId();
  const history = () => new MemoryChatHistory(clientOf(stack, redact), { sessionId });
  return { sessionId, history, stored: () => transcript(stack, sessionId) };
}

const signed = (messages: BaseMessage[]) =>
  signatureOf(messages.map(({ type, text, content }) => [type, text, content.length]));

/** Signs its thinking over all before it, and refuses a signature that no longer holds. */
class Thinker extends BaseChatModel {
  wantsTool = false;
  /** How many signatures the last prompt had. */
  signatures = 0;
  _llmType() {
    return "thinker";
  }
  async _generate(messages: BaseMessage[]) {
    this.signatures = 0;
    messages.forEach(({ content: [first] }, at) => {
      if (typeof first !== "object" || first.type !== "thinking") return;
      expect(first.signature).toBe(signed(messages.slice(0, at)));
      this.signatures += 1;
    });
    const content = [
      { type: "thinking", thinking: "Hm.", signature: signed(messages) },
      { type: "text", text: "Well." },
    ];
    const calls = this.wantsTool ? [{ id: uniqueId(), name: "stock", args: {} }] : [];
    return { generations: [{ text: "", message: new AIMessage({ content, tool_calls: calls }) }] };
  }
}

function chainOf({ sessionId }: { sessionId: string }, redact?: (text: string) => string) {
  const model = new Thinker({});
  const invoke = async (message: BaseMessage, wantsTool: boolean) => {
    model.wantsTool = wantsTool;
    return (await withMemory(model, clientOf(stack, redact)).invoke([message], {
      configurable: { sessionId },
    })) as AIMessage;
  };
  return { model, invoke };
}

const resultFor = ({ tool_calls }: AIMessage, content = "2 left") =>
  new ToolMessage({ tool_call_id: tool_calls![0]!.id!, content });

test("a signed tool loop goes on over several invokes", async () => {
  const { model, invoke } = chainOf(session());
  await invoke(new HumanMessage("Hi"), false);
  let reply = await invoke(new HumanMessage("Volume 3?"), true);
  const before = model.signatures;
  for (let step = 1; step <= 6; step++) {
    reply = await invoke(resultFor(reply), step < 6);
    expect(model.signatures).toBe(before + step);
  }
});

test("a signature over a message that was then masked does not go back", async () => {
  const redact = (text: string) => text.replaceAll("SECRET", "*");
  const { model, invoke } = chainOf(session(), redact);
  await invoke(
    resultFor(await invoke(resultFor(await invoke(new HumanMessage("A SECRET"), true)), true)),
    false,
  );
  expect(model.signatures).toBe(0);
});

test("a provider's own tool use is stored with the answer, and later prompts need only its text", async () => {
  const { history, stored, sessionId } = session();
  const content = [
    { type: "server_tool_use", id: "s1", name: "web_search", input: { query: "volume 3" } },
    { type: "web_search_tool_result", tool_use_id: "s1", content: [{ encrypted_content: "abc" }] },
    { type: "text", text: "In May.", citations: [{ cited_text: "May" }] },
  ];
  await history().addMessages([
    new HumanMessage("When?"),
    new AIMessage({ content }),
    new HumanMessage("Thanks"),
  ]);
  expect(await stored()).toEqual(["USER When?", "ASSISTANT In May.", "USER Thanks"]);
  expect((await allTurns(stack.orchestrator, sessionId))[1]!.native).toContain("web_search_tool_result");
  expect((await history().getMessages())[1]!.content).toBe("In May.");
});

test("a question with a photo is kept with its answer", async () => {
  const { history, stored } = session();
  const content = [
    { type: "image_url", image_url: { url: dataUrl(png(300_000)) } },
    { type: "text", text: "Is this torn?" },
  ];
  await history().addMessages([new HumanMessage({ content }), new AIMessage("Yes.")]);
  expect(await stored()).toEqual(["USER Is this torn?", "ASSISTANT Yes."]);
  expect((await history().getMessages())[0]!.content).toEqual(content);
  await history().addUserMessage("Thanks");
  expect((await history().getMessages())[0]!.content).toEqual(content);
});

test("a long result and a long id are stored when each message is added by itself", async () => {
  const { history } = session();
  const call = new AIMessage({ content: "", tool_calls: [{ id: "x".repeat(620), name: "stock", args: {} }] });
  for (const message of [new HumanMessage("Hi"), call, resultFor(call, `HEAD${"x".repeat(200_000)}TAIL`)]) {
    await history().addMessage(message);
  }
  const result = (await history().getMessages())[2] as ToolMessage;
  expect(result.tool_call_id).toHaveLength(620);
  expect(result.text).toMatch(/^HEADx+\n\(\d+ characters were cut here\.\)\nx+TAIL$/);
});

test("a plain reply stores nothing extra, whatever its envelope", async () => {
  const { history, sessionId } = session();
  const envelope = { id: "msg_1", model: "m", stop_reason: "end_turn", usage: { input_tokens: 1 } };
  await history().addMessage(
    new AIMessage({ id: "msg_1", content: "Hi", additional_kwargs: envelope, response_metadata: envelope }),
  );
  expect(await allTurns(stack.orchestrator, sessionId)).toMatchObject([{ content: "Hi", native: null }]);
});

test.for(["together", "one by one"])(
  "a filtered exchange added %s stays out of later prompts",
  async (how) => {
    const { history, stored } = session();
    await history().addMessages([new HumanMessage("Hi"), new AIMessage("Hello.")]);
    const filtered = [
      new HumanMessage("Rude"),
      new AIMessage({ content: "No.", response_metadata: { stopReason: "guardrail_intervened" } }),
    ];
    for (const messages of how === "together" ? [filtered] : filtered.map((message) => [message]))
      await history().addMessages(messages);
    expect(await stored()).toHaveLength(4);
    expect((await history().getMessages()).map(({ text }) => text)).toEqual(["Hi", "Hello."]);
  },
);

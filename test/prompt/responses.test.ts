import { expect, test } from "vitest";
import { toResponses, turnsOfReply } from "../../client/prompt/index.js";
import { responsesFaults } from "./rules.js";
import { Transcript, user } from "./support.js";

const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "eA==" };
const search = { type: "web_search_call", id: "ws_1", status: "completed" };
const call = {
  type: "function_call",
  id: "fc_1",
  call_id: "a",
  name: "stock",
  arguments: "{}",
  status: "completed",
};
const result = { type: "function_call_output", call_id: "a", output: "2" };
const says = (text: string) => ({
  type: "message",
  id: "msg_1",
  role: "assistant",
  status: "completed",
  content: [{ type: "output_text", text, annotations: [] }],
});

async function inputAfter(...replies) {
  const transcript = await new Transcript().save([user("Hi")]);
  for (const reply of replies) await transcript.save(reply.role === "USER" ? [reply] : turnsOfReply(reply));
  return toResponses({ turns: transcript.stored }).input.slice(1);
}

test("plain text, calls and results store nothing extra", () => {
  expect(turnsOfReply([{ output: [says("Hi"), { ...call, parsed_arguments: {} }] }, result])).toEqual([
    { role: "ASSISTANT", content: "Hi", toolCalls: [{ id: "a", name: "stock", arguments: "{}" }] },
    { role: "TOOL", toolCallId: "a", content: "2" },
  ]);
});

test.for([
  ["a response", [{ output: [reasoning, search, call] }, result]],
  ["a list", [[reasoning, search, call, result]]],
  ["single items", [reasoning, search, call, result]],
])(
  "what was saved as %s goes back whole, and later without the ids that need its reasoning",
  async ([, saves]) => {
    expect(await inputAfter(...saves)).toEqual([reasoning, search, call, result]);
    const later = await inputAfter(...saves, "Two.", user("Thanks"));
    expect(responsesFaults(later)).toEqual([]);
    expect(later.map((item) => item.type ?? item.role)).toEqual([
      call.type,
      result.type,
      "assistant",
      "user",
    ]);
  },
);

test("reasoning that nothing followed is no final reply, and does not go back", async () => {
  for (const cut of [{ status: "incomplete", output: [reasoning] }, [reasoning]]) {
    expect(turnsOfReply(cut)).toMatchObject([{ partial: true }]);
    expect(await inputAfter(cut)).toEqual([]);
    const again = [{ ...reasoning, id: "rs_2" }, { ...call, id: "fc_2" }, result];
    expect(await inputAfter(cut, again)).toEqual(again);
  }
  expect(await inputAfter({ output: [call, reasoning] }, result)).toEqual([call, result]);
});

test.for([
  [
    { type: "custom_tool_call", call_id: "a", name: "sql", input: "select 1" },
    { ...result, type: "custom_tool_call_output" },
    "custom_tool_call",
  ],
  [
    { type: "computer_call", id: "cu", call_id: "a", action: { type: "wait" } },
    { type: "computer_call_output", call_id: "a", output: { type: "computer_screenshot", file_id: "f" } },
    "function_call",
  ],
  [
    { type: "mcp_approval_request", id: "r", name: "refund", arguments: "{}" },
    { type: "mcp_approval_response", approval_request_id: "r", approve: true },
    "function_call",
  ],
])("another kind of call pairs with its result: %#", async ([asked, answered, laterType]) => {
  expect(await inputAfter({ output: [asked] }, answered)).toEqual([asked, answered]);
  const later = await inputAfter({ output: [asked] }, user("Well?"));
  expect(later.slice(0, 2).map(({ type }) => type)).toEqual([laterType, `${laterType}_output`]);
});

test.for([
  [
    { status: "incomplete", incomplete_details: { reason: "content_filter" }, output: [] },
    { content: "", blocked: true },
  ],
  [
    { status: "failed", output: [says("Tw")] },
    { content: "Tw", partial: true },
  ],
  [{ output: [says("One."), says("Two.")] }, { content: "One.\n\nTwo." }],
  [{ ...says(""), content: [{ type: "refusal", refusal: "No." }] }, { content: "No." }],
  [{ output: [{ type: "image_generation_call", id: "ig" }] }, { content: "(Not shown: image content.)" }],
])("reads response %#", ([response, turn]) => {
  expect(turnsOfReply(response).map(({ native, ...portable }) => portable)).toEqual([
    { role: "ASSISTANT", ...turn },
  ]);
});

test("when reasoning that was saved by itself is redacted, the ids after it go too", async () => {
  const transcript = await new Transcript().save([user("Hi")]);
  for (const item of [reasoning, search, call, result]) await transcript.save(turnsOfReply(item));
  const turns = transcript.stored.with(1, {
    ...transcript.stored[1],
    native: undefined,
    redacted: true,
  });
  expect(responsesFaults(toResponses({ turns }).input)).toEqual([]);
});

test("reasoning goes back after a line of the bot's own", async () => {
  expect((await inputAfter("One moment.", [reasoning, call, result])).slice(1)).toEqual([
    reasoning,
    call,
    result,
  ]);
});

test("an Agents SDK call goes to the Responses API as its portable view", async () => {
  const { call_id: callId, id, status, ...named } = call;
  expect(await inputAfter({ ...named, id, callId, providerData: { a: 1 } }, result)).toEqual([
    { ...named, call_id: callId },
    result,
  ]);
});

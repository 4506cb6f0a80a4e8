import { expect, test } from "vitest";
import { appendAll, newSession, numberedTurns } from "../support/index.js";
import { useConsole } from "./hooks.js";

const { memory, signIn, holding } = useConsole();

test("a rewind leaves a supervisor's console, with or without its event", async () => {
  const { orchestrator } = memory;
  const sessionId = await newSession(orchestrator);
  const ids = (await appendAll(orchestrator, sessionId, numberedTurns(4))).map(({ turn }) => turn!.id);
  await orchestrator.putSummary({ sessionId, text: "So far so good", throughTurnId: ids[2] });
  const { open, messages, details, socket, poll } = await signIn("Supervisor", {
    clock: true,
  });
  await open(sessionId);
  const shows = (...texts: string[]) => expect.poll(messages).toEqual(texts);
  await shows("turn 1", "turn 2", "turn 3", "turn 4");
  expect(await details.textContent()).toContain("So far so good");

  await orchestrator.rewindSession({ sessionId, fromTurnId: ids[2] });
  await shows("turn 1", "turn 2");
  expect(await details.textContent()).toMatch(/None yet.*Turns2Id/);

  socket.tamper = () => [];
  await orchestrator.rewindSession({ sessionId, fromTurnId: ids[1] });
  await appendAll(orchestrator, sessionId, [{ content: "edited" }]);
  await poll();
  await shows("turn 1", "edited");

  socket.tamper = (frame) => [frame];
  await appendAll(orchestrator, sessionId, [
    { role: "ASSISTANT", content: "lost", superseded: true },
    { content: "end" },
  ]);
  await expect.poll(messages).toContain("lost");
});

test("marks and annotations are shown as text and kept up to date, and native is not", async () => {
  const toolCalls = [{ id: "c", name: "refund", arguments: "{}" }];
  const native = JSON.stringify({ v: 1, reasoning: "private thoughts" });
  const approval = JSON.stringify({ v: 1, message: { content: [{ type: "tool-approval-response" }] } });
  const turns = [
    { responseId: "m1", content: "Refund me" },
    { role: "ASSISTANT", toolCalls, superseded: true },
    { role: "TOOL", toolCallId: "c", content: "done", superseded: true },
    { role: "TOOL", content: "Approved", toolCallId: "approval", native: approval },
    { role: "ASSISTANT", content: "I have ref", partial: true, native },
    { content: "Something rude", blocked: true },
  ];
  const { agent, customer } = await holding({ turns }, { polling: false });
  const { sessionId } = customer;
  const marks = () => agent.transcript.locator(".turn-mark").allTextContents();
  expect(await marks()).toEqual([
    expect.stringMatching(/^Answer not used.*really made this call/),
    expect.stringMatching(/^Answer not used.*really ran/),
    expect.stringMatching(/^Cut off/),
    expect.stringMatching(/^Blocked/),
  ]);
  await agent.shows("Decision on a tool call");
  expect(await agent.page.content()).not.toContain("private thoughts");

  const { turn } = await customer.say("Hello?");
  await agent.shows("Hello?");
  await expect.poll(agent.stored).toContain(turn!.id);
  await agent.page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  const annotate = (value: unknown) =>
    memory.orchestrator.annotateTurn({
      sessionId,
      responseId: turn!.responseId,
      annotations: value === null ? null : JSON.stringify(value),
    });
  await annotate({ rating: -1, comment: "<b>bad</b>" });
  await agent.shows("comment: <b>bad</b>");
  expect(await agent.page.title()).not.toMatch(/\d/);
  await annotate({ rating: null, comment: "fine after all" });
  await expect.poll(async () => (await marks()).slice(4)).toEqual(["Annotationcomment: fine after all"]);
  agent.socket.tamper = (frame) => {
    const sent = frame.payload.data.onTurn?.turn;
    if (sent?.annotations) sent.annotations = JSON.stringify(sent.annotations);
    return [frame];
  };
  await annotate({ encoded: "twice" });
  await agent.shows("encoded: twice");
  await annotate(null);
  await expect.poll(marks).toHaveLength(4);
});

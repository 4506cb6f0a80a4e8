import { expect, test } from "vitest";
import { newSession, numberedTurns, uniqueId } from "../support/index.js";
import { useConsole } from "./hooks.js";
import { find } from "./supervisor-actions.js";

const { memory, signIn, handOff } = useConsole();

test("an agent is offered none of a supervisor's tools", async () => {
  const { sessionId } = await handOff({ turns: numberedTurns(1) });
  const agent = await signIn("Agent 1");
  await agent.open(sessionId);

  expect(await agent.button(/Find|Redact|Export|Erase|Resolve/).count()).toBe(0);
});

test("finds a customer's sessions, and a guest's by its id", async () => {
  const customerId = uniqueId("customer");
  await newSession(memory.orchestrator, { customerId, turns: numberedTurns(1) });
  await newSession(memory.orchestrator, { customerId, turns: numberedTurns(2) });
  const guest = await newSession(memory.orchestrator, { turns: numberedTurns(3) });
  const supervisor = await signIn("Supervisor");

  await find(supervisor, customerId);
  await expect.poll(() => supervisor.dialog.getByRole("link").count()).toBe(2);
  await supervisor.dialog.getByRole("link", { name: "2 turns" }).click();
  await expect.poll(supervisor.messages).toHaveLength(2);

  await find(supervisor, guest);
  await supervisor.dialog.getByRole("link").click();
  await expect.poll(supervisor.messages).toHaveLength(3);

  await find(supervisor, "nobody");
  await supervisor.shows("Nothing was found for “nobody”");
});

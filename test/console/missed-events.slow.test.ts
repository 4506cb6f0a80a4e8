import { expect, test } from "vitest";
import { useConsole } from "./hooks.js";
import { TWELVE, watching } from "./watching.js";

const hooks = useConsole();
const { memory, signIn, handOff } = hooks;

test("ten turns appended while the socket is down all appear, once and in order, with no reload", async () => {
  const { agent, appendTen, say } = await watching(hooks);
  await agent.page.route("**/graphql", (route) => route.abort());
  await agent.socket.cut();
  await agent.connectionIs("Reconnecting…");
  await appendTen();
  await handOff({}, { reason: "Asked meanwhile" });
  expect(await agent.messages()).toHaveLength(2);

  await agent.page.unrouteAll();
  agent.socket.restore();
  await agent.connectionIs("Live");
  await expect.poll(agent.messages).toEqual(TWELVE);
  await agent.rows("Waiting").getByText("Asked meanwhile").waitFor();
  await say("live again");
  await expect.poll(agent.messages).toEqual([...TWELVE, "live again"]);
  expect(await agent.page.evaluate("window.isSamePage")).toBe(true);
});

test("an erased and an expired session leave the queue, though neither publishes an event", async () => {
  const agent = await signIn("Agent 1", { clock: true });
  const [erased, expired] = [await handOff(), await handOff()];
  await agent.open(expired.sessionId);
  await agent.rows("Waiting").nth(1).waitFor();
  await memory.privacy.eraseSession({ sessionId: erased.sessionId });
  await memory.table.expire(expired.sessionId);
  await agent.poll();
  await agent.shows("This conversation has expired");

  await expect.poll(() => agent.rows("Waiting").count()).toBe(0);
});

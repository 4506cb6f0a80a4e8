import { expect, test } from "vitest";
import { ENDINGS, type Ending } from "./endings.js";
import { useConsole } from "./hooks.js";
import { hold } from "./requests.js";
import { typeThrough } from "./typing.js";

const hooks = useConsole();
const { signIn, held } = hooks;

test("typing through every ending", () => typeThrough(hooks, Object.keys(ENDINGS) as Ending[], 1));

test("what is typed straight after a slow takeover is sent whole, or kept if it is refused", async () => {
  const [supervisor, agent, customer] = await Promise.all([signIn("Supervisor"), signIn("Agent 2"), held()]);
  for (const { open, page, button, dialog } of [agent, supervisor]) {
    await open(customer.sessionId);
    const letThrough = await hold(page, /mutation claimHandoff/);
    await button(/^Take over/).click();
    await dialog.getByRole("button", { name: "Take over" }).click();
    await page.keyboard.type("I have not ");
    letThrough();
    await page.getByText(/Another agent has claimed it|Enter sends/).waitFor();
    await page.keyboard.type("cancelled it\n");
  }
  await expect.poll(customer.storedReplies).toEqual(["I have not cancelled it"]);
  expect(await agent.unsentText.inputValue()).toBe("I have not cancelled it\n");
});

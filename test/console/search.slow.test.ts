import { expect, test } from "vitest";
import { numberedTurns } from "../support/index.js";
import { type Console, useConsole } from "./hooks.js";

const { holding } = useConsole();

async function search(agent: Console, query: string) {
  const dialog = agent.page.getByRole("dialog", { name: "Search this conversation" });
  if (!(await dialog.isVisible())) await agent.button("Search this conversation").click();
  await dialog.getByLabel("Words or an id").fill(query);
  await agent.page.keyboard.press("Enter");
  return dialog;
}

async function isInView(agent: Console, text: string) {
  const turn = agent.transcript.locator('.turn[aria-current="true"]', { hasText: text });
  const [box, view] = [await turn.boundingBox(), await agent.transcript.boundingBox()];
  return box!.y >= view!.y && box!.y + box!.height <= view!.y + view!.height;
}

test("a search jumps to its turn, even one that is not loaded yet", async () => {
  const turns = [...numberedTurns(12), { content: "My order is A-7731." }, ...numberedTurns(56, 13)];
  const { agent, customer } = await holding({ turns: [...turns, { content: "<b>Berserk</b>, please" }] });
  const dialog = await search(agent, "naruto");
  await dialog.getByText("Nothing was found.").waitFor();
  await search(agent, "a-7731");
  await dialog.getByText("1 message, best first.").waitFor();
  await dialog.getByRole("button", { name: /My order is A-7731/ }).click();
  await expect.poll(() => isInView(agent, "A-7731")).toBe(true);
  await customer.say("Still there?");
  await agent.button("1 new message").waitFor();
  expect(await isInView(agent, "A-7731")).toBe(true);

  await search(agent, "berserk");
  await dialog.getByRole("button", { name: "<b>Berserk</b>, please" }).click();
  await expect.poll(() => isInView(agent, "Berserk")).toBe(true);
  await agent.button("Latest").waitFor({ state: "hidden" });
});

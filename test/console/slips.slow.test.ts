// A slip of the hand, or a change under it, loses no words and reaches no other customer.

import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { ENDINGS } from "./endings.js";
import { chosen } from "./files.js";
import { useConsole } from "./hooks.js";
import { inspect, inspectBothWidths } from "./inspect.js";
import { block, hold } from "./requests.js";

const { memory, signIn, handOff, held, holding } = useConsole();
const PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true };

async function centreOf(control: Locator): Promise<[number, number]> {
  const { x, y, width, height } = (await control.boundingBox())!;
  return [x + width / 2, y + height / 2];
}
const statusOf = async ({ sessionId }: { sessionId: string }) =>
  (await memory.orchestrator.session({ sessionId })).status;

test("a click meant for Send deletes nothing when the conversation has ended, and a discard is undone", async () => {
  const { agent, customer } = await holding();
  const { page, button } = agent;
  await page.locator("[type=file]").setInputFiles(chosen("label.txt"));
  await agent.reply.fill("Your refund");
  await agent.shows("label.txt");
  const send = await centreOf(button("Send"));
  await ENDINGS.requeued.strike(memory, customer);
  await button("Discard").click({ trial: true });
  await page.mouse.click(...send);
  expect(await agent.unsentText.inputValue()).toBe("Your refund");
  await inspectBothWidths(page, "ended");

  await button("Discard").click();
  expect(await agent.stored()).toBe("{}");
  await inspectBothWidths(page, "undo");
  await button("Undo").click();
  await button("Claim").click();
  await button("Requeue").waitFor();
  await page.keyboard.press("Enter");
  await agent.shows(/^\s*Sent$/);
  const { items } = await memory.orchestrator.turns({ sessionId: customer.sessionId });
  expect(items).toMatchObject([
    { content: "Your refund", attachments: [{ name: "label.txt", notKept: null }] },
  ]);
});

test("on a phone, a double tap on Resolve opens nobody", async () => {
  const [{ agent, customer }] = await Promise.all([holding({}, { ...PHONE, clock: true }), held(), held()]);
  const { page } = agent;
  await page.clock.pauseAt(Date.now() + 5000);
  const [x, y] = await centreOf(agent.button("Resolve"));
  await page.touchscreen.tap(x, y + 10);
  await agent.shows(`Resolved: ${customer.customerId}`);
  // The finger comes down a little lower, where the first row now is.
  expect(await page.evaluate(`!!document.elementFromPoint(${x}, ${y + 35}).closest("a.row")`)).toBe(true);
  await page.touchscreen.tap(x, y + 35);
  await page.clock.runFor(600);
  expect(new URL(page.url()).hash).toBe("");

  await page.mouse.click(x, y + 35);
  expect(await page.evaluate("location.hash")).toContain("#session=");
});

test("every listed key works in the reply box, and the next words go to the next customer", async () => {
  const [supervisor, first] = await Promise.all([signIn("Supervisor"), handOff({}, { priority: 1 })]);
  const second = await handOff();
  for (const { sessionId } of [first, second]) await memory.supervisor.claimHandoff({ sessionId });
  const { page, dialog } = supervisor;
  await supervisor.open(second.sessionId);
  await supervisor.open(first.sessionId);
  await supervisor.rows("Mine").nth(1).waitFor();
  await supervisor.reply.focus();
  for (const [words, key] of [
    ["One", "Alt+ArrowDown"],
    ["Two", "Alt+ArrowDown"],
    [" more", "Control+/"],
    [" thing", "Control+k"],
    ["\n", "Alt+ArrowUp"],
  ]) {
    await page.keyboard.type(words);
    await page.keyboard.press(key);
    if (!key.startsWith("Control")) continue;
    await dialog.waitFor();
    await page.keyboard.press("Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
  }
  await page.keyboard.type(" too\n");
  await expect.poll(first.storedReplies).toEqual(["One more thing"]);
  await expect.poll(second.storedReplies).toEqual(["Two too"]);
});

test("what is typed after a double click on Claim is kept, and no old question returns with a new claim", async () => {
  const [agent, customer] = await Promise.all([signIn("Agent 1"), handOff()]);
  const { page, button } = agent;
  await agent.open(customer.sessionId);
  await button("Claim").dblclick({ delay: 40 });
  await page.keyboard.type("Hello");
  await button("Resolve").click();
  await agent.shows("Discard your draft?");

  await ENDINGS.requeued.strike(memory, customer);
  await agent.dialog.waitFor({ state: "detached" });
  await button("Claim").dblclick({ delay: 40 });
  await button("Requeue").waitFor();
  await page.keyboard.type(" again");
  expect([await agent.reply.inputValue(), await agent.dialog.count()]).toEqual(["Hello again", 0]);
  expect(await customer.storedReplies()).toEqual([]);
});

test("Resolve shows the messages that are unread, even one that comes as it is pressed", async () => {
  const { agent, customer } = await holding();
  const { page, button, dialog } = agent;
  const letThrough = await hold(page, /query context/);
  await button("Resolve").click();
  await customer.say("Wait, one more thing");
  letThrough();
  await dialog.getByText("Wait, one more thing").waitFor();
  await customer.say("It came torn");
  await dialog.getByText("Leave 2 new messages unanswered?").waitFor();
  await inspectBothWidths(page, "unread");
  expect(await statusOf(customer)).toBe("CLAIMED");

  await button("Resolve anyway").click();
  await expect.poll(() => statusOf(customer)).toBe("BOT");
});

test("signing out asks, and requeues every claim; an outage does not keep the agent signed in", async () => {
  const [{ agent, customer }, other] = await Promise.all([holding(), held()]);
  await agent.rows("Mine").nth(1).waitFor();
  await agent.button("Sign out").click();
  await agent.shows("You hold 2 conversations");
  await inspect(agent.page, "sign-out-holding");
  await agent.button("Requeue and sign out").click();
  await agent.shows("Choose who to be");
  expect([await statusOf(customer), await statusOf(other)]).toEqual(["WAITING", "WAITING"]);

  await memory.agent.claimHandoff({ sessionId: customer.sessionId });
  await agent.page.getByRole("button", { name: "Agent 1" }).click();
  await agent.rows("Mine").waitFor();
  await block(agent.page, /mutation releaseHandoff/);
  await agent.button("Sign out").click();
  await agent.button("Requeue and sign out").click();
  await agent.button("Sign out anyway").click();
  await agent.shows("Choose who to be");
});

test("a file dropped on the transcript is attached, and one pasted into a note is refused aloud", async () => {
  const { agent } = await holding();
  const give = (target: Locator, type: "drop" | "paste") =>
    target.evaluate((element, type) => {
      const data = new DataTransfer();
      data.items.add(new File([type], `${type}.txt`));
      const init = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
      return element.dispatchEvent(
        type === "drop" ? new DragEvent(type, init) : new ClipboardEvent(type, init),
      );
    }, type);
  // False means that the browser will not open the file in the console's place.
  expect(await give(agent.transcript, "drop")).toBe(false);
  await agent.shows("drop.txt");
  await agent.button("Private note").click();
  await give(agent.note, "paste");
  await agent.shows("A private note cannot hold a file");
  await inspectBothWidths(agent.page, "note-file");
  await agent.button(/^Reply/).click();
  expect(await agent.page.locator(".composer bdi").allTextContents()).toEqual(["drop.txt"]);
});

test("a Japanese table keeps its short cells on one line at 390 px", async () => {
  const table = [
    "| 商品名 | 価格 | 在庫状況 | お届け予定 | 備考 |",
    "|---|---|---|---|---|",
    "| 進撃の巨人 第一巻 | 五百円 | 在庫あり | 明日の午前中 | 初回限定の特典として、描き下ろしのポストカードが一枚付属します。 |",
  ];
  const content = `https://shop.example.test/helpをご覧ください。\n\n${table.join("\n")}`;
  const { agent } = await holding({ turns: [{ role: "ASSISTANT", content }] }, PHONE);
  const lines = await agent.transcript.locator("td").evaluateAll((cells) =>
    cells.map((cell) => {
      const range = document.createRange();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    }),
  );
  expect(lines.slice(0, 4)).toEqual([1, 1, 1, 1]);
  await inspect(agent.page, "narrow-japanese");
});

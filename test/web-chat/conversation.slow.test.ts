import { expect, test } from "vitest";
import { allTurns, uniqueId } from "../support/index.js";
import { echo, gate } from "./shop.js";
import { inspect, useVisitors } from "./visitors.js";

const { shop, memory, visit, chatting, newTab, signIn, signOut } = useVisitors();
const stored = async (sessionId: string) =>
  (await allTurns(memory.orchestrator, sessionId)).map(({ content }) => content);

/** The next reply writes its first word, and waits for the gate. */
function slowReply() {
  const rest = gate();
  shop.respond = async (_, { write }) => {
    shop.respond = echo;
    write("Let me ");
    await rest.opened;
    write("look.");
    return "Let me look.";
  };
  return rest;
}

test("a message shows at once, the reply streams, and what is sent meanwhile gets one reply", async () => {
  const [network, rest] = [gate(), slowReply()];
  shop.intercept = (_, forward) => network.opened.then(forward);
  const { say, has, box, page, sessionId } = await visit();
  await say("One");
  await has("One");
  await page.getByRole("img", { name: "The assistant is writing" }).waitFor();
  network.open();
  await has("One", "Let me");
  await say("Two");
  await say("Three");
  await box.fill("Half a thou");
  await has("One", "Let me", "Two", "Three");
  await inspect(page, "streaming");
  rest.open();

  const all = ["One", "Let me look.", "Two", "Three", "Re: Two + Three"];
  await has(...all);
  expect([await stored(await sessionId()), await box.inputValue()]).toEqual([all, "Half a thou"]);
});

test("in Japanese, Enter ends the input method's composition before it sends anything", async () => {
  const { page, box, has, messages, context, button } = await visit("lang=ja");
  const input = await context.newCDPSession(page);
  await box.focus();
  await input.send("Input.imeSetComposition", { text: "ざいこ", selectionStart: 3, selectionEnd: 3 });
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await input.send("Input.insertText", { text: "在庫" });
  // Safari's Enter comes after the composition, with this key code.
  await input.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await box.press("Shift+Enter");
  await page.keyboard.insertText("ありますか");
  expect(await messages()).toEqual([]);

  await box.press("Enter");
  await has("在庫\nありますか", "Re: 在庫\nありますか");
  await button("役に立った").waitFor();
  await inspect(page, "japanese");
});

test("two tabs, a reload while the bot thinks, and a later visit all show one conversation", async () => {
  const first = await visit();
  const second = await newTab(first.context);
  const rest = slowReply();
  await first.say("One");
  await first.has("One", "Let me");
  await second.has("One");
  await first.page.reload();
  await first.page.getByRole("img", { name: "The assistant is writing" }).waitFor();
  rest.open();
  await second.has("One", "Let me look.");
  await second.say("Two");

  const all = ["One", "Let me look.", "Two", "Re: Two"];
  await first.has(...all);
  const cookies = (await first.context.cookies()).filter(
    ({ expires }) => expires > Date.now() / 1000 + 86_400,
  );
  await (await visit("", { storageState: { cookies, origins: [] } })).has(...all);
  expect(await first.page.evaluate("document.cookie")).toBe("");
});

test("a message that is held back for a reply outlives a reload", async () => {
  const { say, has, page, ids } = await chatting();
  const rest = slowReply();
  await say("One");
  await has("Hi", "Re: Hi", "One", "Let me");
  await say("Two");
  await page.reload();
  await has("Hi", "Re: Hi", "One", "Two", "Re: One + Two");
  rest.open();
  expect((await stored(ids.sessionId)).filter((text) => text === "Two")).toHaveLength(1);
});

test("signing in keeps the conversation, and after signing out the next person sees none of it", async () => {
  const { context, page, has, say, ids, sessionId } = await chatting();
  const ada = uniqueId();
  await signIn(context, ada);
  await page.reload();
  await has("Hi", "Re: Hi");
  await say("I live at 1 Elm St");
  const all = ["Hi", "Re: Hi", "I live at 1 Elm St", "Re: I live at 1 Elm St"];
  const leftOpen = await newTab(context);
  await leftOpen.has(...all);
  await leftOpen.box.fill("My card is");
  expect((await memory.orchestrator.session(ids)).customerId).toBe(ada);

  await signOut(context);
  await page.reload();
  await leftOpen.has();
  await expect.poll(() => leftOpen.box.inputValue()).toBe("");
  await say("New here");
  await has("New here", "Re: New here");
  expect(await sessionId()).not.toBe(ids.sessionId);

  const phone = await visit();
  await signIn(phone.context, ada);
  await phone.page.evaluate("document.querySelector('manga-chat').chat.refresh()");
  await phone.say("Again");
  await phone.has(...all, "Again", "Re: Again");
});

test("the bot's Markdown is formatted, with no raw HTML and no remote image", async () => {
  shop.respond = () =>
    [
      "**Three** ways, see [help](https://shop.example.test/help) or [this](javascript:alert(1)):",
      "1. Post\n2. `Pickup`",
      "| 配送方法 | 料金 |\n|---|--:|\n| 宅配便 | ¥500 |",
      `<img src="${shop.origin}/a.png" onerror="alert(1)"> ![map](${memory.stack.s3Endpoint}/b.png)`,
    ].join("\n\n");
  const { say, log, page, has, button } = await visit();
  await say("**Mine** <b>stays</b>");
  await button("Helpful").waitFor();

  expect(await log.locator(".bubble :is(strong, li, td)").allTextContents()).toEqual([
    "Three",
    "Post",
    "Pickup",
    "宅配便",
    "¥500",
  ]);
  expect(await log.locator("a").evaluateAll((all) => all.map(({ href }) => href))).toEqual([
    "https://shop.example.test/help",
  ]);
  expect(await log.locator("img").count()).toBe(0);
  await has("**Mine** <b>stays</b>", expect.stringContaining("Image: map"));
  await inspect(page, "markdown");
});

test("redacted text leaves the screen, and after an erasure the page empties and starts again", async () => {
  const { has, say, shows, hides, page, ids, sessionId } = await chatting();
  const [{ id: turnId }] = await allTurns(memory.orchestrator, ids.sessionId);
  await memory.supervisor.redactTurn({ ...ids, turnId });
  await has("This message was removed.", "Re: Hi");
  await inspect(page, "redacted");

  await memory.supervisor.eraseSession(ids);
  await has();
  await shows("That conversation has ended.");
  await say("Hello again");
  await has("Hello again", "Re: Hello again");
  await hides("That conversation has ended.");
  expect(await sessionId()).not.toBe(ids.sessionId);
});

test("after an expiry, which sends no signal, the page empties and starts again", async () => {
  const { has, say, shows, page, ids, sessionId } = await chatting();
  await page.clock.install();
  await page.reload();
  await has("Hi", "Re: Hi");
  await memory.table.expire(ids.sessionId);
  await page.clock.fastForward(61_000);
  await has();
  await shows("That conversation has ended.");
  await say("Back");
  await has("Back", "Re: Back");
  expect(await sessionId()).not.toBe(ids.sessionId);
});

test("a failed message can be retried and is never doubled, and errors clear themselves", async () => {
  const { say, has, shows, hides, button, page, context, ids } = await chatting();
  shop.intercept = async () => new Response("Bad gateway", { status: 502 });
  await say("One");
  await shows("Not sent.");
  await inspect(page, "unsent");

  shop.intercept = undefined;
  shop.respond = () => Promise.reject(new Error("The model quotes a secret"));
  await button("Try again").press("Enter");
  await shows("We couldn’t answer just now.");
  shop.respond = echo;
  await button("Try again").click();
  await has("Hi", "Re: Hi", "One", "Re: One");

  // The handler does all its work, and its answer is lost.
  shop.intercept = async (_, forward) => (await (await forward()).text(), new Response("", { status: 504 }));
  await say("Two");
  await has("Hi", "Re: Hi", "One", "Re: One", "Two", "Re: Two");
  shop.intercept = undefined;
  await hides(/Not sent|couldn’t answer/);

  await context.setOffline(true);
  await say("Three");
  await shows("Connection lost.");
  await context.setOffline(false);
  await hides("Connection lost.");
  await button("Delete").click();
  await has(...(await stored(ids.sessionId)));
  expect(await stored(ids.sessionId)).toEqual(["Hi", "Re: Hi", "One", "Re: One", "Two", "Re: Two"]);
});

test("the launcher, a message, a vote and closing all work by keyboard", async () => {
  const { page, has, button, box } = await visit("launcher", { viewport: { width: 1000, height: 760 } });
  const focused = () =>
    page.evaluate(
      "document.querySelector('manga-chat').shadowRoot.activeElement?.getAttribute('aria-label')",
    );
  await button("Open chat").waitFor();
  await inspect(page, "launcher");
  for (const key of ["Tab", "Enter", "H", "i", "Enter"]) await page.keyboard.press(key);
  await has("Hi", "Re: Hi");
  await button("Not helpful").waitFor();
  await page.keyboard.press("Shift+Tab");
  await Promise.all([page.waitForResponse(/vote$/), page.keyboard.press("Space")]);
  await inspect(page, "panel");

  await page.reload();
  await page.getByRole("button", { name: "Not helpful", pressed: true }).waitFor();
  await box.press("Escape");
  await expect.poll(focused).toBe("Open chat");
});

test("a guest ends the chat by keyboard, in every tab, and never by a double click or a second Enter", async () => {
  const { page, context, button, box, has, say, ids, sessionId } = await chatting("launcher");
  const other = await newTab(context);
  await other.has("Hi", "Re: Hi");
  await page.bringToFront();
  await box.fill("Half a thou");
  await button("End chat").dblclick();
  await inspect(page, "ending");
  await button("Keep chatting").click();
  const ask = async () => {
    await button("End chat").press("Enter");
    await button("Keep chatting").and(page.locator(":focus")).waitFor();
  };
  await ask();
  await page.keyboard.press("Enter");
  await button("Keep chatting").waitFor({ state: "hidden" });
  await has("Hi", "Re: Hi");

  await ask();
  await page.route("**/end", (route) => route.abort(), { times: 1 });
  for (const key of ["Shift+Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByText("That didn’t work").waitFor();
  await page.keyboard.press("Enter");
  await Promise.all([has(), other.has()]);
  await page.getByText("That didn’t work").waitFor({ state: "hidden", timeout: 2000 });
  const left = [await box.inputValue(), await context.cookies(), await button("End chat").count()];
  expect(left).toEqual(["", [], 0]);
  await say("Next");
  await has("Next", "Re: Next");
  expect(await sessionId()).not.toBe(ids.sessionId);
});

test("a guardrail that stops the answer with no words does not leave the customer in silence", async () => {
  const { say, shows, page } = await chatting();
  shop.respond = () => ({ type: "message", role: "assistant", content: [], stop_reason: "refusal" });
  await say("Something forbidden");
  await shows("The assistant can’t help with that.");
  await page.reload();
  await shows("The assistant can’t help with that.");
});

test("an address in an agent's reply is a link, and the rest stays text", async () => {
  const { ids, log, has, page } = await chatting();
  await memory.orchestrator.requestHandoff({ ...ids, reason: "Help" });
  await memory.agent.claimHandoff(ids);
  const content =
    "*See* (https://shop.example/a?b=1). https://shop.example/helpをご覧ください。 javascript:go()";
  await memory.agent.reply({ ...ids, responseId: "link", content });
  await has("Hi", "Re: Hi", content);
  const links = await log
    .getByRole("link")
    .evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  expect(links).toEqual(["https://shop.example/a?b=1", "https://shop.example/help"]);
  await inspect(page, "agent-link");
});

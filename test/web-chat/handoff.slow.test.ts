import { expect, test } from "vitest";
import { newSession } from "../support/index.js";
import { inspect, useVisitors } from "./visitors.js";

const { shop, memory, visit, chatting } = useVisitors();

test("the customer sees their place, that nobody is there, who has joined, and that they have gone", async () => {
  const ahead = { sessionId: await newSession(memory.orchestrator) };
  await memory.orchestrator.requestHandoff({ ...ahead, reason: "First" });
  const { say, has, shows, hides, button, page, ids } = await chatting("launcher");
  shop.respond = async (_, { chat }) => (await chat.requestHandoff({ reason: "Asked" }), "One moment.");
  await say("A person, please");
  await shows("You’re number 2 in line.");
  await shows("Nobody is online right now.");
  await inspect(page, "waiting");

  await memory.agent.setPresence({ available: true });
  await memory.agent.claimHandoff(ahead);
  await shows("You’re next in line.");
  await hides("Nobody is online");
  const { handoffId } = await memory.agent.claimHandoff(ids);
  await shows("Agent 1 has joined the chat.");
  await say("Hello?");
  await has("Hi", "Re: Hi", "A person, please", "One moment.", "Hello?");
  await page.locator('[data-state="sending"]').waitFor({ state: "detached" });

  await button("Close chat").click();
  await memory.agent.addNote({ ...ids, noteId: "n", text: "Private" });
  await memory.agent.reply({ ...ids, responseId: "a1", content: "<i>Refunded.</i>" });
  await button("Open chat, 1 unread").click();
  await has("Hi", "Re: Hi", "A person, please", "One moment.", "Hello?", "<i>Refunded.</i>");
  await inspect(page, "agent");

  await memory.agent.releaseHandoff({ ...ids, handoffId, outcome: "REQUEUE" });
  await shows("The person helping you had to leave.");
  await memory.agent2.claimHandoff(ids);
  await shows("You’re talking to Agent 2");
  await memory.agent2.releaseHandoff({ ...ids, handoffId, outcome: "RESOLVED" });
  await shows("The person helping you has left.");
  expect(await page.getByText("Private").count()).toBe(0);
});

async function resolved(ids: { sessionId: string }) {
  const { handoffId } = await memory.orchestrator.requestHandoff({ ...ids, reason: "Asked" });
  await memory.agent.claimHandoff(ids);
  await memory.agent.releaseHandoff({ ...ids, handoffId, outcome: "RESOLVED" });
}

test("the customer is asked for a rating once, and can give it by keyboard or decline", async () => {
  const { page, shows, hides, has, button, ids } = await chatting();
  await resolved(ids);
  await page.getByRole("radio", { name: "1" }).press("ArrowRight");
  await page.getByLabel("Comment").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.type("<b>Slow</b>");
  await inspect(page, "rating");
  await page.route("**/rate", (route) => route.abort(), { times: 1 });
  await page.keyboard.press("Enter");
  await shows("That didn’t work.");
  await button("Send rating").press("Enter");
  await shows("Thank you for your rating.");
  await page.locator(".log:focus").waitFor();
  expect((await memory.privacy.closedHandoffs(ids)).items).toMatchObject([
    { rating: 2, ratingComment: "<b>Slow</b>" },
  ]);

  const isAskedAfterReload = async () => {
    await page.reload();
    await has("Hi", "Re: Hi");
    return page.getByRole("radio").first().isVisible();
  };
  expect(await isAskedAfterReload()).toBe(false);
  await resolved(ids);
  expect(await isAskedAfterReload()).toBe(true);
  await button("No, thanks").press("Enter");
  await hides("How did we do?");
  expect(await isAskedAfterReload()).toBe(false);
});

test("the question is in Japanese too", async () => {
  const { page, shows, ids } = await chatting();
  await page.locator("manga-chat").evaluate((chat) => chat.setAttribute("lang", "ja"));
  await resolved(ids);
  await shows("担当者の対応はいかがでしたか？");
  await page.getByRole("radio", { name: "5" }).check();
  await inspect(page, "rating-ja");
});

test("the customer can stop waiting", async () => {
  const { button, hides, page, ids } = await chatting();
  await memory.orchestrator.requestHandoff({ ...ids, reason: "Asked" });
  await button("Stop waiting").press("Enter");
  await hides("in line");
  await page.locator(".log:focus").waitFor();
  expect((await memory.orchestrator.session(ids)).handoff).toMatchObject({ outcome: "ABANDONED" });
});

test("an agent's reply still comes where the socket is blocked", async () => {
  const { page, has, ids } = await chatting();
  await page.routeWebSocket(/realtime/, (socket) => socket.close());
  await page.reload();
  await has("Hi", "Re: Hi");
  await memory.orchestrator.requestHandoff({ ...ids, reason: "Asked" });
  await memory.agent.claimHandoff(ids);
  await memory.agent.reply({ ...ids, responseId: "a1", content: "Here." });
  await has("Hi", "Re: Hi", "Here.");
  expect(await page.evaluate("document.querySelector('manga-chat').chat.getState().connection")).toBe(
    "polling",
  );
});

test("the bot answers a new customer during an outage, and the page catches up afterwards", async () => {
  memory.faults.api = true;
  const { say, has, hides, button } = await visit();
  await say("Hi");
  await has("Hi", "Re: Hi");
  memory.faults.api = false;
  await button("Helpful").waitFor({ timeout: 60_000 });
  await hides("Connection lost.");
  await has("Hi", "Re: Hi");
});

test("a page that loads during an outage can go on with its conversation", async () => {
  const { say, has, shows, page } = await chatting();
  shop.respond = () => "Still here";
  memory.faults.api = true;
  await page.reload();
  await say("Hello?");
  await shows("Still here");
  memory.faults.api = false;
  await page.evaluate("dispatchEvent(new Event('online'))");
  await has("Hi", "Re: Hi", "Hello?", "Still here");
});

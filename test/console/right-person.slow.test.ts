// The person who is found is the one who was asked for, and redacted text goes wherever it is.

import { expect, test } from "vitest";
import { allTurns, newSession, numberedTurns } from "../support/index.js";
import { useConsole } from "./hooks.js";
import { inspectBothWidths } from "./inspect.js";
import { eraseWith, exportWith, find } from "./supervisor-actions.js";

const { memory, signIn, handOff, holding } = useConsole();
const CARD = "4111 1111 1111 1234";
const storedText = async (sessionId: string) => JSON.stringify(await memory.table.items(sessionId));

test("an id is taken as typed, its near match is another id, and a guest is found by name", async () => {
  const plain = await newSession(memory.orchestrator, { customerId: "kenji", turns: [{ content: "Plain" }] });
  const spaced = await handOff({ customerId: "kenji ", turns: [{ content: "Spaced" }] });
  await handOff({ sessionId: "web-7c41e9", customerId: undefined });
  const namesake = await handOff({ sessionId: "app-7c41e9", customerId: undefined });
  await memory.supervisor.releaseHandoff({ ...namesake, outcome: "RESOLVED" });
  const supervisor = await signIn("Supervisor");
  const { page, button, dialog } = supervisor;
  await supervisor.rows("Waiting").getByText("kenji␣").waitFor();

  await find(supervisor, "kenji");
  await button("Find kenji␣").click();
  await button("Find kenji").waitFor();
  expect(await dialog.getByRole("textbox").inputValue()).toBe("kenji ");
  await inspectBothWidths(page, "near-match");
  expect(await exportWith(supervisor, "Export customer kenji␣")).toContain("Spaced");
  await eraseWith(supervisor, "Erase customer kenji␣…");
  await supervisor.shows("For the customer kenji␣");
  expect(await storedText(spaced.sessionId)).not.toContain("Spaced");
  expect(await storedText(plain)).toContain("Plain");

  await button("Close").click();
  await find(
    supervisor,
    (await supervisor
      .rows("Waiting")
      .getByText(/^Guest/)
      .textContent())!,
  );
  await expect
    .poll(() => dialog.getByRole("heading", { level: 3 }).allTextContents())
    .toEqual(["Session web-7c41e9", "Session app-7c41e9"]);
  await inspectBothWidths(page, "guest");
});

test("redacting offers what repeats the text, anywhere in the conversation, and redacts what is ticked", async () => {
  const toolCalls = [
    { id: "c1", name: "charge", arguments: JSON.stringify({ card: CARD.replaceAll(" ", "") }) },
  ];
  const turns = [
    { role: "ASSISTANT", toolCalls },
    { role: "ASSISTANT", content: "Order 1234 has shipped." },
    { role: "ASSISTANT", content: "Your branch is in Shibuya." },
    ...numberedTurns(60),
    { content: `My card is ${CARD}` },
    { role: "ASSISTANT", content: `I will charge ${CARD}.` },
  ];
  const { sessionId } = await handOff({ turns }, { reason: `Charged twice on ${CARD}` });
  await memory.supervisor.addNote({ sessionId, noteId: "n", text: "Card ends in 1234" });
  const supervisor = await signIn("Supervisor");
  const { page, dialog } = supervisor;
  await supervisor.open(sessionId);
  await page.locator(".turn", { hasText: "My card is" }).getByRole("button", { name: "Redact" }).click();
  await dialog.getByText("It may be repeated in 5 places").waitFor();
  await dialog.getByLabel("Also look for").fill("shibuya");
  await page.keyboard.press("Enter");
  await supervisor.button("Tick all").click();
  await dialog.getByLabel("has shipped").uncheck();
  await inspectBothWidths(page, "repeats");
  await supervisor.button("Redact all 6").click();
  await dialog.waitFor({ state: "detached" });

  const left = await storedText(sessionId);
  for (const text of ["4111 1111", "41111111", "Card ends", "Shibuya"]) expect(left).not.toContain(text);
  expect((await allTurns(memory.orchestrator, sessionId)).filter(({ redacted }) => redacted)).toHaveLength(4);
  expect(left).toContain("Order 1234 has shipped.");
  await expect.poll(() => page.content()).not.toContain(CARD);
});

test("a search tells exact matches from others, and drops a redacted turn that was never loaded", async () => {
  const recalled = { role: "TOOL", toolCallId: "c", content: `<recalled_turns>${CARD}</recalled_turns>` };
  const turns = [{ content: `ORD-12345 was paid with ${CARD}` }, { content: "And ORD-99999?" }];
  const { agent, customer } = await holding(
    { turns: [...turns, ...numberedTurns(70), recalled] },
    { polling: false },
  );
  const { page, dialog } = agent;
  await agent.button("Search this conversation").click();
  await dialog.getByRole("textbox").fill("ORD-12345");
  await page.keyboard.press("Enter");
  await dialog.getByText("1 message, best first.").waitFor();
  expect(await dialog.getByRole("region", { name: "Similar messages" }).textContent()).toContain("ORD-99999");
  await inspectBothWidths(page, "search");

  const [{ id: turnId }] = await allTurns(memory.orchestrator, customer.sessionId);
  await memory.privacy.redactTurn({ sessionId: customer.sessionId, turnId });
  await dialog.getByText("Nothing matches “ORD-12345” exactly.").waitFor();
  await expect.poll(() => page.content()).not.toContain(CARD);
});

import { expect, test } from "vitest";
import { useConsole, type Console } from "./hooks.js";

const { memory, signIn, handOff } = useConsole();

const CARD = "4242 4242 4242 4242";
const REASON = "Redact the handoff's reason";
const PAGE = "Redact the customer's page";

const quotingTheCard = () =>
  handOff(
    { turns: [{ content: `My card is ${CARD}` }], pageContext: JSON.stringify({ search: CARD }) },
    { reason: `Charged twice on ${CARD}` },
  );
const storedSession = async (sessionId: string) =>
  (await memory.orchestrator.context({ sessionId, consistent: true })).session;
const confirm = ({ dialog }: Console) => dialog.getByRole("button", { name: "Redact" }).click();

test("the reason and the page are redacted one at a time, by keyboard", async () => {
  const { sessionId } = await quotingTheCard();
  const supervisor = await signIn("Supervisor", { polling: false });
  const { page, details, dialog, button } = supervisor;
  await supervisor.open(sessionId);

  await button(REASON).press("Enter");
  expect(await dialog.textContent()).toContain(`Charged twice on ${CARD}`);
  await dialog.getByText("It may be repeated in 2 places").waitFor();
  await dialog.getByRole("button", { name: "Redact" }).press("Enter");
  await details.getByText("Redacted").waitFor();
  await expect.poll(() => details.evaluate((element) => element.matches(":focus"))).toBe(true);
  await expect.poll(() => page.content()).not.toContain("Charged twice");
  expect(await storedSession(sessionId)).toMatchObject({
    handoff: { reason: null, status: "WAITING" },
    pageContext: expect.stringContaining(CARD),
  });

  await button(PAGE).click();
  await confirm(supervisor);
  await expect.poll(() => details.textContent()).not.toContain(CARD);
  expect((await storedSession(sessionId)).pageContext).toBeNull();
  expect(await details.getByRole("button", { name: "Redact" }).count()).toBe(0);
});

test("redacting a turn offers both, and removes only what is ticked", async () => {
  const { sessionId } = await quotingTheCard();
  const [agent, supervisor] = await Promise.all([
    signIn("Agent 1", { polling: false }),
    signIn("Supervisor"),
  ]);
  await Promise.all([agent.open(sessionId), supervisor.open(sessionId)]);

  await supervisor.button("Redact").click();
  await expect.poll(() => supervisor.dialog.getByRole("checkbox", { checked: false }).count()).toBe(2);
  await supervisor.dialog.getByLabel("Also redact the customer's page").check();
  await confirm(supervisor);

  await expect.poll(agent.messages).toEqual([" Redacted"]);
  await agent.details.getByText("Not known").waitFor();
  expect(await storedSession(sessionId)).toMatchObject({
    handoff: { reason: `Charged twice on ${CARD}` },
    pageContext: null,
  });
});

test("another console drops a redacted reason and page at its next read, and can still claim", async () => {
  const { sessionId } = await quotingTheCard();
  const agent = await signIn("Agent 1");
  await agent.page.clock.install();
  await agent.page.reload();
  await agent.open(sessionId);
  await agent.rows("Waiting").getByText("Charged twice").waitFor();

  await memory.privacy.redactSession({ sessionId, parts: ["HANDOFF_REASON", "PAGE_CONTEXT"] });
  await agent.page.clock.fastForward(15_000);
  await expect.poll(() => agent.page.content()).not.toContain("Charged twice");
  await expect.poll(() => agent.details.textContent()).not.toContain(CARD);

  await agent.button("Claim").click();
  await agent.rows("Mine").waitFor();
});

test("the session's state shows as text, and is redacted alone or with a turn", async () => {
  const { sessionId } = await handOff({ turns: [{ content: "Hello" }], pageContext: "{}" });
  const setState = (state: object) =>
    memory.orchestrator.updateSession({ sessionId, state: JSON.stringify(state) });
  await setState({ paymentMethod: { card: CARD }, note: "<b>vip</b>" });
  const supervisor = await signIn("Supervisor", { clock: true });
  const { page, details, dialog, button } = supervisor;
  await supervisor.open(sessionId);
  expect(await details.getByRole("definition").allTextContents()).toEqual(
    expect.arrayContaining([`{"card":"${CARD}"}`, "<b>vip</b>"]),
  );
  const heightOf = async (name: string) =>
    (await details.getByText(name, { exact: true }).boundingBox())?.height;
  await setState({ paymentMethod: "card", card: CARD });
  await supervisor.poll();
  await expect.poll(() => heightOf("paymentMethod")).toBe(await heightOf("note"));

  await button("Redact the session's state").click();
  await confirm(supervisor);
  await expect.poll(() => page.content()).not.toContain(CARD);
  await expect.poll(() => details.evaluate((element) => element.matches(":focus"))).toBe(true);
  expect(await storedSession(sessionId)).toMatchObject({ state: null, pageContext: "{}" });

  await setState({ card: CARD });
  await supervisor.poll();
  await button("Redact").click();
  await dialog.getByLabel("Also redact the session's state").check();
  // An empty page has nothing to redact.
  expect(await dialog.getByLabel("the customer's page").count()).toBe(0);
  await confirm(supervisor);
  await expect.poll(supervisor.messages).toEqual([" Redacted"]);
  expect(await page.content()).not.toContain(CARD);
  expect((await storedSession(sessionId)).state).toBeNull();
});

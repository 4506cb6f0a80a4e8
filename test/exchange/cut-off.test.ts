import { expect, onTestFinished, test, vi } from "vitest";
import { handler } from "../../lambda/handlers/exchange.js";

const { signals, hang } = vi.hoisted(() => {
  const signals: AbortSignal[] = [];
  return { signals, hang: (_, signal) => new Promise(() => signals.push(signal)) };
});
vi.mock("../../lambda/exchange/begin.js", () => ({ beginExchange: hang }));
vi.mock("../../lambda/exchange/save.js", () => ({ saveReply: hang }));

test.each(["begin", "save"])("a %s that hangs is stopped at 28 seconds, as Unavailable", async (action) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const reply = handler({ action, input: {} }, {});

  await vi.advanceTimersByTimeAsync(27_999);
  expect(signals.at(-1).aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1);
  expect(signals.at(-1).aborted).toBe(true);
  expect(await reply).toMatchObject({ failure: { type: "Unavailable" } });
});

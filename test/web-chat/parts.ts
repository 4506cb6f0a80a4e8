import type { Page } from "playwright-core";
import { expect } from "vitest";

/** The parts of the widget, found as a person or a screen reader would find them. */
export function partsOf(page: Page) {
  const log = page.getByRole("log");
  const box = page.getByRole("textbox");
  const messages = async () => (await log.locator(".bubble").allTextContents()).map((text) => text.trim());
  return {
    page,
    log,
    box,
    messages,
    button: (name: string | RegExp) => page.getByRole("button", { name, exact: true }),
    shows: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    hides: (text: string | RegExp) => page.getByText(text).first().waitFor({ state: "hidden" }),
    has: (...texts: string[]) => expect.poll(messages, { timeout: 30_000 }).toEqual(texts),
    sessionId: () => page.evaluate<string>("document.querySelector('manga-chat').chat.getState().sessionId"),
    async say(text: string) {
      await box.fill(text);
      await box.press("Enter");
    },
  };
}

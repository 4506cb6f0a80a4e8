// Customers in Chromium.

import { join } from "node:path";
import axe from "axe-core";
import type { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { beforeAll, beforeEach, expect, onTestFinished } from "vitest";
import { launchChromium } from "../console/chromium.js";
import { isMissing, needs } from "../support/needs.js";
import { partsOf } from "./parts.js";
import { useShop } from "./shop.js";

/** Fails on any finding of axe, in either theme. With WIDGET_SCREENSHOTS=folder it saves a picture of each. */
export async function inspect(page: Page, state: string) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const folder = process.env.WIDGET_SCREENSHOTS;
    // Hiding the caret would add a style sheet, which the page's policy refuses.
    if (folder)
      await page.screenshot({ path: join(folder, `${state}-${colorScheme}.png`), caret: "initial" });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, `${state}, ${colorScheme}`).toEqual([]);
  }
  const overflowOf = (element: Element) => element.scrollWidth - element.clientWidth;
  for (const part of ["html", ".log"])
    expect.soft(await page.locator(part).evaluate(overflowOf), state).toBe(0);
}

export function useVisitors() {
  const shop = useShop();
  let browser: Browser;
  beforeAll(async () => {
    if (isMissing("chromium")) return;
    browser = await launchChromium();
    return () => browser.close();
  });
  beforeEach(() => needs("chromium"));

  async function newTab(context: BrowserContext, query = "") {
    const page = await context.newPage();
    await page.goto(`${shop.origin}/?${query}`);
    return { ...partsOf(page), context };
  }

  /** A new browser, by default a phone's. An uncaught error or a breach of the page's policy fails the test. */
  async function visit(query = "", options: BrowserContextOptions = {}) {
    const context = await browser.newContext({
      viewport: { width: 390, height: 750 },
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(30_000);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on(
      "console",
      (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return newTab(context, query);
  }

  /** A visitor who has had one exchange. */
  async function chatting(query = "", options: BrowserContextOptions = {}) {
    const visitor = await visit(query, options);
    if (query.includes("launcher")) await visitor.page.locator(".launcher").click();
    await visitor.say("Hi");
    await visitor.has("Hi", "Re: Hi");
    await visitor.log.locator(".votes").waitFor();
    return { ...visitor, ids: { sessionId: await visitor.sessionId() } };
  }

  const signIn = (context: BrowserContext, value: string) =>
    context.addCookies([{ name: "customer", value, url: shop.origin }]);
  const signOut = (context: BrowserContext) => context.clearCookies({ name: "customer" });
  return { shop, memory: shop.memory, visit, chatting, newTab, signIn, signOut };
}

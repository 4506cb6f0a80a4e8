// The bundle that is deployed, under the template's Content-Security-Policy. Any violation fails a test.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { filesIn } from "../../scripts/build/files.js";
import { projectPath } from "../support/index.js";
import { partsOf } from "./chromium.js";
import { useConsole } from "./hooks.js";
import { visit } from "./hosted-visit.js";

const hooks = useConsole();
const { memory, newPage, handOff, held } = hooks;

test.each(["local-config", "Open the demo shop", "Choose who to be", "ws://127.0.0.1"])(
  "only the local bundle has %s",
  (text) => {
    const has = (folder: string) =>
      filesIn(projectPath(folder)).some((file) => readFileSync(file, "utf8").includes(text));

    expect([has("dist/console-local"), has("dist/console")]).toEqual([true, false]);
  },
);

test("signs in with PKCE, returns to the link, works, exports, and signs out", async () => {
  const { sessionId, say } = await handOff();
  const hash = `#session=${sessionId}`;
  const { page, url, cognito, headers, ...app } = await visit(hooks, memory.outputs.tokens.supervisor, {
    hash,
  });
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  await app.button("Claim").click();
  expect(page.url()).toBe(url + hash);

  await app.reply.fill("/お礼");
  await app.reply.press("Enter");
  await app.reply.press("Enter");
  await app.shows(/^\s*Sent$/);
  await say("どういたしまして");
  await app.connectionIs("Live");
  await expect.poll(app.messages).toEqual(["ありがとうございます", "どういたしまして"]);
  await Promise.all([page.waitForEvent("download"), app.button("Export session").click()]);

  await page.reload();
  await app.reply.fill("private words");
  await app.button("Sign out").click();
  await app.button("Requeue and sign out").click();
  await page.waitForURL(`${cognito.endpoint}/logout?*`);
  expect(new URL(page.url()).searchParams.get("logout_uri")).toBe(url);
  expect(cognito.calls).toEqual(["/oauth2/authorize", "authorization_code", "/oauth2/revoke", "/logout"]);
  await page.goto(`${url}config.json`);
  expect(await page.evaluate("localStorage.length + sessionStorage.length")).toBe(0);
});

test("signing out clears every tab at once, though Cognito hangs", async () => {
  const hash = `#session=${(await held({ turns: [{ content: "My address" }] })).sessionId}`;
  const { url, cognito, ...first } = await visit(hooks, memory.outputs.tokens.agent, { hash });
  const second = partsOf(await newPage({ beside: first.page.context() }));
  await second.page.goto(url + hash, { waitUntil: "commit" });
  for (const tab of [first, second]) await tab.shows("My address");
  // Stops the wait for Cognito from running out, so that the page can be looked at during it.
  await first.page.clock.pauseAt(Date.now() + 5000);
  cognito.hangs = true;
  await first.button("Sign out").click();
  await first.button("Requeue and sign out").click();

  for (const { page, shows } of [first, second]) {
    await shows("You are signed out");
    expect(await page.content()).not.toContain("My address");
    expect(await page.evaluate("localStorage.length + sessionStorage.length")).toBe(0);
  }
  await expect.poll(() => cognito.calls.slice(-2)).toEqual(["/oauth2/revoke", "/oauth2/revoke"]);
  await first.page.clock.runFor(2000);
  await expect.poll(() => cognito.calls.at(-1)).toBe("/logout");
});

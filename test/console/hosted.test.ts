// The bundle that is deployed, under the template's Content-Security-Policy. Any violation fails a test.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { filesIn } from "../../scripts/build/files.js";
import { projectPath } from "../support/index.js";
import { partsOf } from "./chromium.js";
import { useConsole } from "./hooks.js";
import { hostConsole } from "./hosted-site.js";

const { memory, newPage, handOff } = useConsole();

/** The local API has no certificate. The browser still checks the rewritten address against the policy. */
const PLAIN_SOCKETS = `window.WebSocket = class extends WebSocket {
  constructor(url, protocols) { super(url.replace("wss:", "ws:"), protocols); }
}`;

async function visit(idToken: string, { hash = "", expiresIn = 900 } = {}) {
  const [site, page] = await Promise.all([hostConsole(memory, idToken), newPage()]);
  site.cognito.expiresIn = expiresIn;
  await page.addInitScript(PLAIN_SOCKETS);
  await page.goto(site.url + hash, { waitUntil: "commit" });
  return { ...site, ...partsOf(page) };
}

test.each(["local-config", "Play the customer", "Choose who to be", "ws://127.0.0.1", "AppendTurnInput"])(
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
  const { page, url, cognito, headers, ...app } = await visit(memory.outputs.tokens.supervisor, { hash });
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
  await page.waitForURL(`${cognito.endpoint}/logout?*`);
  expect(new URL(page.url()).searchParams.get("logout_uri")).toBe(url);
  expect(cognito.calls).toEqual(["/oauth2/authorize", "authorization_code", "/oauth2/revoke", "/logout"]);
  await page.goto(`${url}config.json`);
  expect(await page.evaluate("localStorage.length + sessionStorage.length")).toBe(0);
});

test("refreshes a token that is about to expire, and keeps the draft when it cannot", async () => {
  const { sessionId } = await handOff();
  const { cognito, ...app } = await visit(memory.outputs.tokens.agent, {
    hash: `#session=${sessionId}`,
    expiresIn: 30,
  });
  await app.button("Claim").click();
  await app.reply.fill("Half a thought");
  expect(cognito.calls).toContain("refresh_token");

  cognito.refusesRefresh = true;
  await handOff();
  await app.button("Sign in again").waitFor();
  cognito.expiresIn = 900;
  await app.button("Sign in again").click();
  expect(await app.reply.inputValue()).toBe("Half a thought");
});

test("tells someone in neither group what to ask for", async () => {
  const { page } = await visit(await memory.stack.tokenFor({ username: "new", groups: [] }));

  expect(await page.getByText("Ask an administrator").textContent()).toContain("agents or supervisors");
});

test("refuses a code that it did not ask for", async () => {
  const { cognito, shows } = await visit(memory.outputs.tokens.agent, { hash: "?code=stale&state=unknown" });
  await shows("The console could not start");

  expect(cognito.calls).toEqual([]);
});

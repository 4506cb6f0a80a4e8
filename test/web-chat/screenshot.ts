// `npm run screenshot` remakes docs/web-chat.png from the demo shop.

import { launchChromium } from "../console/chromium.js";
import { projectPath } from "../support/paths.js";
import { startTestStack } from "../support/stack.js";

const memory = await startTestStack();
const browser = await launchChromium();
try {
  const page = await browser.newPage({
    viewport: { width: 1180, height: 740 },
    deviceScaleFactor: 1.5,
    locale: "en-US",
    reducedMotion: "reduce",
  });
  await page.goto(`${memory.outputs.consoleUrl}shop/`);
  await page.getByRole("button", { name: "Open chat" }).click();
  await page.getByRole("textbox").fill("What’s in stock this week?");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Helpful", exact: true }).click();
  await page.getByRole("textbox").fill("Could you hold Friday’s for me?");
  const sessionId = await page.evaluate<string>(
    "document.querySelector('manga-chat').chat.getState().sessionId",
  );
  await memory.orchestrator.requestHandoff({ sessionId, reason: "A reservation" });
  await memory.agent.claimHandoff({ sessionId });
  await page.keyboard.press("Enter");
  await page.locator('[data-state="sent"]').nth(2).waitFor();
  const content = "Of course! I’ve put a copy of Midnight Ramen 12 aside for you.";
  await memory.agent.reply({ sessionId, responseId: "held", content });
  await page.getByText(content).waitFor();
  await page.getByRole("textbox").blur();
  await page.screenshot({ path: projectPath("docs/web-chat.png") });
} finally {
  await browser.close();
  await memory.stop();
}

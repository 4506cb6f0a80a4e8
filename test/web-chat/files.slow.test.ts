import { imageMeta } from "image-meta";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { declared, put } from "../attachments/support.js";
import { allTurns } from "../support/index.js";
import { inspect, useVisitors } from "./visitors.js";

const { shop, memory, chatting } = useVisitors();

/** A JPEG with as much grain as a camera's. */
async function photo(page: Page, width: number, height: number) {
  const base64 = await page.evaluate(
    ([width, height]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const context = canvas.getContext("2d")!;
      const image = context.createImageData(width, height);
      for (let at = 0; at < image.data.length; at += 4) {
        const [x, y, grain] = [((at / 4) % width) / width, at / 4 / width / height, Math.random() * 40];
        image.data[at] = 200 * x + grain;
        image.data[at + 1] = 160 * y + grain;
        image.data[at + 2] = 150 + grain;
        image.data[at + 3] = 255;
      }
      context.putImageData(image, 0, 0);
      return canvas.toDataURL("image/jpeg", 0.95).split(",")[1];
    },
    [width, height],
  );
  return Buffer.from(base64, "base64");
}

test("a large photo is shrunk, goes straight to the bucket, reaches the model and opens at full size", async () => {
  const { page, button, box, shows, ids } = await chatting("launcher");
  const buffer = await photo(page, 4032, 3024);
  const [sizes, prompts] = [[], []];
  shop.intercept = (request, forward) => (
    sizes.push(Number(request.headers.get("content-length"))),
    forward()
  );
  shop.respond = (exchange) => (prompts.push(exchange.toConverse()), "A torn cover.");
  await page.locator("input[type=file]").setInputFiles([
    { name: "表紙 <b>.jpeg", mimeType: "image/jpeg", buffer },
    { name: "order.csv", mimeType: "text/csv", buffer: Buffer.from("id\n1\n") },
  ]);
  await inspect(page, "chosen");
  await box.press("Enter");
  await shows("A torn cover.");

  const { bytes } = prompts[0].messages.at(-1).content.find(({ image }) => image).image.source;
  expect(imageMeta(bytes)).toMatchObject({ width: 2000, height: 1500 });
  expect(bytes.byteLength).toBeLessThan(buffer.byteLength / 4);
  expect(Math.max(...sizes)).toBeLessThan(1000);
  expect((await allTurns(memory.orchestrator, ids.sessionId))[2].attachments).toHaveLength(2);
  await inspect(page, "files");

  await button("Open 表紙 <b>.jpg at full size").press("Enter");
  const picture = page.getByRole("dialog", { name: "表紙 <b>.jpg" }).locator("img");
  await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBe(2000);
  await inspect(page, "full-size");
  await page.keyboard.press("Escape");
  await picture.waitFor({ state: "detached" });
  const [download] = await Promise.all([page.waitForEvent("download"), button(/order\.csv/).click()]);
  expect(download.suggestedFilename()).toBe("order.csv");
});

test("an agent's picture arrives in view, unless the customer has scrolled back", async () => {
  const { page, log, button, shows, ids } = await chatting();
  await memory.orchestrator.requestHandoff({ ...ids, reason: "Torn" });
  await memory.agent.claimHandoff(ids);
  await memory.agent.reply({ ...ids, responseId: "long", content: "A line\n".repeat(40) });
  const bytes = await photo(page, 300, 600);
  const [target, file] = [{ ...ids, responseId: "picture" }, declared({ bytes })];
  const store = () => memory.agent.storeAttachments({ ...target, files: [file] });
  await put((await store())[0], bytes);
  await store();
  await memory.agent.reply({
    ...target,
    attachments: [{ ...file, mediaType: "image/jpeg", name: "label.jpg" }],
  });

  const belowView = () =>
    log.evaluate((view) => Math.round(view.scrollHeight - view.scrollTop - view.clientHeight));
  await expect.poll(() => page.getByAltText("label.jpg").evaluate((image) => image.naturalWidth)).toBe(300);
  expect(await belowView()).toBeLessThan(2);

  await log.press("Home");
  await expect.poll(() => log.evaluate((view) => view.scrollTop)).toBe(0);
  await memory.agent.reply({ ...ids, responseId: "more", content: "Got it?" });
  await shows("Got it?");
  expect(await log.evaluate((view) => view.scrollTop)).toBe(0);
  await button("Latest messages").click();
  await expect.poll(belowView).toBeLessThan(2);
});

test("what is past a limit is refused in a customer's words, and nothing that they typed is lost", async () => {
  const { page, box, say, shows, hides } = await chatting();
  const buffer = Buffer.alloc(20 * 2 ** 20 + 1);
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "big.pdf", mimeType: "application/pdf", buffer });
  await shows("That file is too large. The limit is 20 MB.");
  await say("x".repeat(8001));
  await shows("That message is too long.");
  await hides("That message is too long.");
  expect(await box.inputValue()).toHaveLength(8001);
});

test("the browser asks before a reload takes an unsent file, and the page then names what was lost", async () => {
  const { page, box, shows } = await chatting();
  const dialogs: string[] = [];
  page.on("dialog", (dialog) => (dialogs.push(dialog.type()), dialog.accept()));
  await page.route("**/upload", (route) => route.abort());
  const file = { name: "order.csv", mimeType: "text/csv", buffer: Buffer.from("id\n1\n") };
  await page.locator("input[type=file]").setInputFiles(file);
  await box.press("Enter");
  await shows("Not sent.");
  for (let reloads = 0; reloads < 2; reloads++) {
    await page.reload();
    await shows("order.csv");
    await shows("This message can’t be sent.");
  }
  expect(dialogs).toEqual(["beforeunload"]);
});

test("a file that the bot gave up on halfway can be tried again after a reload", async () => {
  const { page, button, box, shows, has } = await chatting();
  shop.respond = (_, { write }) => (write("Let me see"), Promise.reject(new Error("Throttled")));
  const file = { name: "order.csv", mimeType: "text/csv", buffer: Buffer.from("id\n1\n") };
  await page.locator("input[type=file]").setInputFiles(file);
  await box.press("Enter");
  await shows("We couldn’t answer just now.");
  await page.reload();
  shop.respond = () => "One order.";
  await button("Try again").click();
  await has("Hi", "Re: Hi", "Let me see", "One order.");
});

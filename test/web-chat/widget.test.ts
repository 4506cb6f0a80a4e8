import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { projectPath, spawnNode } from "../support/index.js";

const BUNDLE = projectPath("dist/widget/manga-chat.js");

test("the widget is at most 100 KB gzipped", () => {
  expect(gzipSync(readFileSync(BUNDLE)).byteLength).toBeLessThanOrEqual(100_000);
});

test("a framework can import it on the server", async () => {
  const script = spawnNode(["--input-type=module", "--eval", 'import "manga-memory/widget"'], {
    cwd: projectPath(),
  });
  expect(await script.exited).toMatchObject({ code: 0, stderr: "" });
});

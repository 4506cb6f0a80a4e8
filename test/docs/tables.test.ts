// Holds the manual's tables to the source: no name is missing, and none is left over.

import { expect, test } from "vitest";
import { CONFIG_KEYS } from "../../cdk/config.js";
import { idleBill } from "../../cli/plan/idle.js";
import { ERROR_TYPES, REASONS } from "../../model/errors.js";
import * as metrics from "../../model/metrics.js";
import { read } from "./pages.js";

/** The cells of each row of the table whose first heading is `title`. */
function rowsOf(page: string, title: string) {
  const tables = read(`docs/${page}.md`)
    .match(/(^\|.*\n)+/gm)!
    .map((table) => table.match(/.+/g)!.map((row) => row.split(/\s*\|\s*/).slice(1)));
  return tables.find(([[first]]) => first === title)!.slice(2);
}

const namesIn = (cell: string) => [...cell.matchAll(/`(\w+)[^`]*`/g)].map(([, name]) => name);

/** The public members of interfaces given as "file Name", each with its default if that is a plain number. */
function membersOf(...interfaces: string[]) {
  return interfaces.flatMap((each) => {
    const [file, name] = each.split(" ");
    const [, body] = new RegExp(`interface ${name}\\b[^{]*\\{\n([^]*?)^\\}`, "m").exec(read(file))!;
    return [...body.matchAll(/([^]*?)^ {2}readonly (\w+)/gm)]
      .filter(([, comment]) => !comment.includes("@internal"))
      .map(([, before, name]) => ({
        name,
        // A nested member's comment is indented further.
        byDefault: /^ {2}(?:\/\*\*| \*) @default (\d+)/m.exec(before)?.[1],
      }));
  });
}

const PROMPTS = "client/prompt/providers";

test.for([
  ["deploy", "Prop", "cdk/props.ts ConversationMemoryProps"],
  ["client", "Client option", "client/options.ts MemoryClientOptions"],
  ["client", "`open` option", "client/chat/types.ts OpenInput"],
  ["client", "`save` option", "client/chat/types.ts SaveOptions"],
  ["client", "The message's", "client/chat/types.ts BeginInput"],
  ["client", "The result's", "client/chat/types.ts Answer"],
  ["client", "The stack's", "testing/start-local.ts TestMemory"],
  ["outages", "`cache` option", "client/outage/options.ts CacheOptions"],
  ["web-chat", "Handler option", "web-chat/server/options.ts ChatHandlerOptions"],
  ["web-chat", "The store's", "web-chat/browser/types.ts ChatConnection"],
  ["frameworks", "`useChat` option", "client/frameworks/ai/ui-parts.ts UIOptions"],
  ["frameworks", "`runAgent` option", "client/frameworks/openai-agents.ts RunAgentOptions"],
  [
    "models",
    "Prompt option",
    "client/prompt/types.ts PromptOptions",
    "client/prompt/types.ts CacheOptions",
    `${PROMPTS}/converse/write.ts ConverseOptions`,
    `${PROMPTS}/anthropic/write.ts AnthropicOptions`,
    `${PROMPTS}/ai-sdk/write.ts ModelPromptOptions`,
  ],
])("%s: the table headed %s has each member, with its default", ([page, title, ...interfaces]) => {
  const rows = rowsOf(page, title);
  const members = membersOf(...interfaces);

  expect(rows.flatMap(([first]) => namesIn(first)).sort()).toEqual(members.map(({ name }) => name).sort());
  for (const { name, byDefault } of members.filter((member) => member.byDefault)) {
    const row = rows.find(([first]) => namesIn(first).includes(name))!;
    expect(
      row.map((cell) => cell.replace(" MB", "")),
      name,
    ).toContain(byDefault);
  }
});

test("the table of props has each of a clone's settings", () => {
  const settings = rowsOf("deploy", "Prop").flatMap(([prop, setting]) => namesIn(setting || prop));

  expect(settings.sort()).toEqual(CONFIG_KEYS.toSorted());
});

const METRICS = Object.entries({ ...metrics, ...metrics.TOKEN_METRICS }).flatMap(([constant, name]) =>
  typeof name === "string" && !/_(NAMESPACE|DIMENSION)$/.test(constant) ? [name] : [],
);

test.for([
  ["api", "Error type", ERROR_TYPES],
  ["api", "Reason", REASONS],
  ["operations", "Metric", METRICS],
] as const)("%s: the table headed %s has each one", ([page, title, names]) => {
  const listed = rowsOf(page, title).flatMap(([first]) => namesIn(first));

  expect(listed.sort()).toEqual(names.toSorted());
});

test("the idle bill is the plan's", () => {
  expect(read("docs/deploy.md")).toContain(`about $${Math.round(idleBill().total)} a month`);
});

import { expect, test } from "vitest";
import { chat, jsonl, read } from "./support.js";

const CSV = "id,role,content\na,user,漫画\n";
const utf16 = (text: string) => Buffer.from(text, "utf16le");
const shiftJis = Buffer.concat([Buffer.from("id,role,content\na,user,"), Buffer.from("969f89e60a", "hex")]);

test.each([
  ["Shift JIS", shiftJis, "shift_jis"],
  ["UTF-16 without a byte-order mark", utf16(CSV), "utf-16le"],
  ["UTF-8 whose mark overrules the flag", `\ufeff${CSV}`, "windows-1252"],
  ["UTF-16 whose mark overrules the flag", utf16(`\ufeff${CSV}`).swap16(), "shift_jis"],
])("reads %s", async (_, content, encoding) => {
  expect((await read(content, { encoding })).conversations[0].turns[0].content).toBe("漫画");
});

test.each([
  ["Shift JIS that is not named", shiftJis, "is not utf-8"],
  ["a character cut short", Buffer.from(CSV).subarray(0, -2), "is not utf-8"],
  ["half a surrogate pair", utf16(`\ufeff${CSV}a,ai,\ud83d!`), "is not utf-16le"],
  ["UTF-32", Buffer.from("fffe00005b0000005d000000", "hex"), "Save UTF-32 as UTF-8"],
])("refuses %s", async (_, content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test("reads a character that straddles two chunks of the file", async () => {
  const text = "漫".repeat(60_000);
  expect((await read(jsonl([chat("a", [text])]))).conversations[0].turns[0].content).toBe(text);
});

test("reads lines that were copied out of an array with their commas", async () => {
  const lines = jsonl([chat("a", ["Hi,"]), chat("b", ["Bye"])]).replaceAll("\n", ",\n");
  expect(await read(lines)).toMatchObject({ ids: ["a", "b"], problems: [] });
});

import { expect, test } from "vitest";
import { RULES, search } from "./interleavings.js";

// Each letter is one delivery of a message.
test.each(["aaa", "aab", "aba", "abb", "abc"])(
  "in every order of the handlers of %s, the tool runs once and one reply covers every message",
  (messages) => {
    const { faults, endings } = search(messages, RULES);
    expect(faults).toEqual([]);
    expect(endings).toBeGreaterThan(1);
  },
);

test.each([
  ["a call is not checked again when it is counted", { mustSetAside: () => false }],
  ["nobody waits for work under way", { workUnderWay: () => [] }],
])("the search finds a second run of the tool if %s", (_, without) => {
  expect(search("abc", { ...RULES, ...without }).faults).toEqual(["the tool runs twice"]);
});

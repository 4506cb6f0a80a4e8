import { test } from "vitest";
import { useStack } from "../support/index.js";
import { expectBoundedPages, expectEachSessionOnce } from "./scale.js";
import { QUICK_SETTLE } from "./support.js";

const memory = useStack({ proxy: true, environment: QUICK_SETTLE });

test("a customer of 150 sessions is exported once each, then erased", () =>
  expectEachSessionOnce(memory, 150));

test("a session of 10,000 turns is exported and erased a bounded page at a time", () =>
  expectBoundedPages(memory, 10_000));

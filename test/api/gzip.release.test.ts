import { test } from "vitest";
import { useStack } from "../support/index.js";
import { expectToLoadAndPage, LARGEST } from "./largest-turns.js";

const memory = useStack();

test.each(Object.entries(LARGEST))(
  "100 of the largest turns of %s load and page within the limits",
  { timeout: 900_000 },
  (_, contentOf) => expectToLoadAndPage(memory, contentOf, 100),
);

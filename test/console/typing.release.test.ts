import { test } from "vitest";
import { ENDINGS, type Ending } from "./endings.js";
import { useConsole } from "./hooks.js";
import { typeThrough } from "./typing.js";

const hooks = useConsole();

test.each([2, 3, 4])("typing through every ending, with seed %i", (seed) =>
  typeThrough(hooks, Object.keys(ENDINGS) as Ending[], seed),
);

import { rule } from "../../model/rules.js";
import { enforce } from "../shared/input.js";

/** AppSync hands a function at most 5 MB. Past that the call would fail as Unavailable, and be retried in vain. */
const MAX_INPUT_LENGTH = 4000000;

export function checkSize(input: object): void {
  enforce([rule("input", "may hold 4 MB, files included", JSON.stringify(input).length <= MAX_INPUT_LENGTH)]);
}

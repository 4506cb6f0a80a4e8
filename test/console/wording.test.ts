import { expect, test } from "vitest";
import { ERROR_TYPES, invalidInput } from "../../model/errors.js";
import { messageOf, toApiError } from "../../web-console/src/api/errors.js";

const shownFor = (error: object) => messageOf(toApiError({ errors: [error] }));

test.each([...ERROR_TYPES, "InternalFailure", "Lambda:Unhandled"])(
  "%s is put in an agent's words",
  (errorType) => {
    const shown = shownFor({ errorType, message: "This handoffId is wrong (DynamoDB:Fault)." });

    expect(shown).toMatch(/^[A-Z][a-z]+ [\w ,.]+\.$/);
    expect(shown).not.toMatch(/handoffId|DynamoDB/);
  },
);

test("a mistake in what was typed keeps its rule", () => {
  const { type, message } = invalidInput("customerId", "must be 1 to 128 characters");

  expect(shownFor({ errorType: type, message })).toBe("The id must be 1 to 128 characters.");
});

test("a library's own message is never shown", () => {
  expect(messageOf(new Error("Internal Server Error (500): {}"))).toMatch(/^Something went wrong/);
});

test("the limit on notes is known by its reason", () => {
  const shown = shownFor({ errorType: "InvalidInput", errorInfo: { reason: "TOO_MANY_NOTES" } });

  expect(shown).toBe("A conversation holds at most 100 notes.");
});

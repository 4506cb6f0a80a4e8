import fc from "fast-check";
import { expect, test } from "vitest";
import { checkJson } from "../../client/checks.js";
import { JSON_FIELDS } from "../../model/operations.js";

const circular = { cart: {} };
circular.cart = { owner: circular };

test.each([
  [".total", { total: NaN }],
  [".total", { total: -Infinity }],
  [".cart", { cart: new Map([["a", 1]]) }],
  [".cart.items[1]", { cart: { items: [1, new Set()] } }],
  [".items[0]", { items: [undefined] }],
  [".after", { before: { deep: [1] }, after: 1n }],
  [".at", { at: new Date(NaN) }],
  [".run", { run: () => 1 }],
  [".error", { error: new Error("No") }],
  [".pending", { pending: Promise.resolve() }],
  [".bytes", { bytes: new Uint8Array(1) }],
  [".cart.owner", circular],
  ["", NaN],
])("every JSON field refuses what JSON would lose, and names %j", (path, value) => {
  for (const field of JSON_FIELDS) {
    const message = expect.stringContaining(`${field}${path} must be a value that JSON can hold`);
    expect(() => checkJson({ [field]: value })).toThrow(
      expect.objectContaining({ errorType: "InvalidInput", message }),
    );
  }
});

test("all that JSON keeps is taken", () => {
  class Cart {
    items = [1];
  }
  const shared = { a: 1 };
  const usual = {
    at: new Date(0),
    url: new URL("https://shop.example.test"),
    cart: new Cart(),
    unset: undefined,
  };
  for (const state of [
    usual,
    [shared, shared],
    Object.create(null),
    undefined,
    ...fc.sample(fc.jsonValue(), { seed: 21 }),
  ])
    expect(() => checkJson({ state })).not.toThrow();
});

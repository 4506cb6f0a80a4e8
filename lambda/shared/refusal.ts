import type { Failure } from "../../model/errors.js";

/** Ends an action with one of the API's errors. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

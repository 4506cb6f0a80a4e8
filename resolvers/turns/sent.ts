import { marksFor, type SentTurn } from "../../model/floor.js";
import { givenOnly } from "../../model/values.js";
import type { WithMeta } from "../sessions/stash.js";
import type { NewTurn, TurnHeader } from "./stash.js";

/** The turn in the shape that model/floor.ts takes. */
export function sentTurn(turn: NewTurn): SentTurn {
  return { ...turn.header, ...turn.body, ...turn.standing };
}

/**
 * The header to store, marked `superseded` or `withheld` if META, as first read, calls for that.
 */
export function markedHeader(turn: NewTurn & WithMeta): TurnHeader {
  return { ...turn.header, ...givenOnly(marksFor(turn.meta, sentTurn(turn))) };
}

import { marksFor, type SentTurn } from "../../model/floor.js";
import { givenOnly } from "../../model/values.js";
import type { WithMeta } from "../sessions/stash.js";
import type { NewTurn, TurnHeader } from "./stash.js";

/** The turn as the rules of the floor take it. */
export function sentTurn(turn: NewTurn): SentTurn {
  return { ...turn.header, ...turn.body, ...turn.standing };
}

/** The header to store, given the session as it was first read. */
export function markedHeader(turn: NewTurn & WithMeta): TurnHeader {
  return { ...turn.header, ...givenOnly(marksFor(turn.meta, sentTurn(turn))) };
}

import type { Cursor, Reading } from "../../model/cursor.js";
import type { OwnedSession } from "../sessions/stash.js";
import type { Texts } from "../turns/stash.js";

export interface UpdatesRequest extends OwnedSession {
  readonly after: Cursor | undefined;
}

export interface NewTurns extends Texts {
  readonly reading: Reading;
  /** The id of every turn that was read, including those that the customer may not see. */
  readonly turnIds: string[];
  /** Undefined if a late turn is missing, and the turns have to be read again from further back. */
  readonly cursor: Cursor | undefined;
  readonly more: boolean;
}

export interface LookedBack {
  readonly hasLookedBack: boolean;
  /** Where to read again from, once every late turn has been found. */
  readonly earlier: Reading | undefined;
}

/** Each is undefined when it is not known. */
export interface LobbyFigures {
  readonly position: number | undefined;
  readonly agentsOnline: number | undefined;
}

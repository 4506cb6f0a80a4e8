// How the console writes an id, and what it calls a customer.

import { HIDDEN_CHARACTER } from "../../../model/hidden-characters.js";

const SPACE = "␣";
/** The marks themselves are spelled out too, so that no two ids are ever written alike. */
const TO_SPELL_OUT = new RegExp(`${HIDDEN_CHARACTER}|[${SPACE}⟨]`, "gu");
const SPELLED_OUT = new RegExp(`${SPACE}|⟨U\\+([0-9A-F]{4,5})⟩`, "gu");
const HIDDEN = new RegExp(HIDDEN_CHARACTER, "gu");

const GUEST_NAME = /^\s*guest\s+(\S+)\s*$/iu;
const GUEST_NAME_LENGTH = 6;

/** "kenji " is `kenji␣`, and a zero-width space is `⟨U+200B⟩`. */
export function shownId(id: string): string {
  return id.replace(TO_SPELL_OUT, (char) =>
    char === " " ? SPACE : `⟨U+${(char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}⟩`,
  );
}

/** The reverse of `shownId`, for what was copied from the screen. */
export function idShownAs(text: string): string {
  return text.replace(SPELLED_OUT, (_, hex?: string) =>
    hex ? String.fromCodePoint(parseInt(hex, 16)) : " ",
  );
}

interface Named {
  readonly customerId: string | null;
  readonly sessionId: string;
  /** Null for a session that was never handed off. */
  readonly handoff?: unknown;
}

/** A guest's short name is looked up in the lists of handoffs, so a guest who is in none gets the whole id. */
export function customerName({ customerId, sessionId, handoff }: Named): string {
  if (customerId !== null) return shownId(customerId);
  const ending = Array.from(sessionId).slice(-GUEST_NAME_LENGTH).join("");
  return `Guest ${shownId(handoff === null ? sessionId : ending)}`;
}

/** The session id, or the ending of one, in a guest's name. Undefined if the text is no such name. */
export function idInGuestName(text: string): string | undefined {
  const shown = GUEST_NAME.exec(text)?.[1];
  return shown && idShownAs(shown);
}

/** A draft from the first release does not say whom it was for. */
export function addresseeName(draft: {
  sessionId: string;
  addressee?: { customerId: string | null };
}): string {
  const { sessionId, addressee } = draft;
  return addressee ? customerName({ sessionId, ...addressee }) : `Session ${shownId(sessionId)}`;
}

const folded = (id: string): string => idShownAs(id).normalize("NFKD").replace(HIDDEN, "").toLowerCase();

/** Whether two ids differ, but only in capitals, width, accents, spaces or what cannot be seen. */
export function isNearMatch(id: string, other: string): boolean {
  return id !== other && folded(id) === folded(other);
}

/** The likeliest near matches. The API finds only exact ids, so each has to be asked for. */
export function respellingsOf(typed: string): string[] {
  const bare = idShownAs(typed)
    .normalize("NFKC")
    .trim()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  const lower = bare.toLowerCase();
  const capitalised = lower.replace(/^./u, (first) => first.toUpperCase());
  const spellings = [idShownAs(typed), typed.trim(), bare, `${bare} `, ` ${bare}`, bare.normalize("NFD")];
  const all = new Set([...spellings, lower, bare.toUpperCase(), capitalised]);
  return [...all].filter((id) => id !== typed && id.trim() !== "");
}

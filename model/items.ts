// The items of the sessions table. Times are epoch milliseconds, except `ttl`, which is in seconds.

import type { FlagReason, HandoffOutcome, HandoffStatus, Role, Tier, ToolCall } from "./api.js";
import type { StoredAttachment } from "./attachments.js";
import type { StoredUsage } from "./usage.js";

export const ITEM_VERSION = 1;

export interface Key {
  readonly pk: string;
  readonly sk: string;
}

export interface Item extends Key {
  /** The format's version. */
  readonly v: number;
  /** When DynamoDB may delete it. META's is the session's expiry, and `itemTtl` gives the others'. */
  readonly ttl: number;
}

export interface MetaItem extends Item {
  readonly session_id: string;
  readonly customer_id?: string;
  readonly tier: Tier;
  /** When the session started or was last cleared. Items of an older generation are never read. */
  readonly generation: number;
  readonly created_at: number;
  readonly updated_at: number;
  readonly cleared_at?: number;
  /** When a guest signed in. A guest's turn from before then is still taken. */
  readonly signed_in_at?: number;
  /** The date of the newest turn, which for an imported session is before `updated_at`. */
  readonly last_turn_at?: number;
  readonly turn_count: number;
  /** The response id of the message that has the floor. */
  readonly floor?: string;
  /** The response id of the newest message, if it was counted without the floor and has no final reply. */
  readonly unbegun?: string;
  /** The date of the newest message. */
  readonly message_at?: number;
  /** It took the place of an expired session that had turns. */
  readonly restarted?: boolean;
  /** The tails of the turn ids counted last, so that a retry is not counted again. */
  readonly recent: readonly string[];
  /** JSON. */
  readonly page_context?: string;
  /** A late turn from before then does not bring its page context back. */
  readonly page_context_redacted_at?: number;
  /** The state. Its keys and its values are each JSON. */
  readonly state_entries?: Readonly<Record<string, string>>;
  /** How many characters have ever been written to the state, which bounds its growth since it was read. */
  readonly state_written?: number;
  /** Read it with `removalsOf`: it counts blocks and rewinds too, so that a summariser can tell that it raced one. */
  readonly redactions?: number;
  /** How often a stored turn has changed in a way that a customer can see, so that `updates` gives it again. */
  readonly edits?: number;
  /** The id of the turn that changed last. */
  readonly last_edited?: string;
  /** Present if the session's window is stable, as are the next two. */
  readonly stable_window?: HighMark;
  /** How many turns the newest summary covers, and the tokens of those after it. Estimates, which each run corrects. */
  readonly summarized_turns?: number;
  readonly window_tokens?: number;
  /** The last few, newest first. */
  readonly rewinds?: readonly RewindRecord[];
  /** The time of the newest rewind that is no longer listed. A late turn from before then is refused. */
  readonly rewound_before?: number;
  readonly handoff?: HandoffState;
  /** When an agent last replied. Outside `handoff`, so that a reply does not write to its index. */
  readonly replied_at?: number;
  /** Present if the session was started under `handoffGrace`. */
  readonly grace?: Grace;
  /** The keys of the handoff index. */
  readonly handoff_queue?: HandoffQueue;
  readonly handoff_rank?: string;
  /** With `created_at`, the key of the sessions index. Absent if a release before 2.0 started the session. */
  readonly listed?: string;
  readonly erased_at?: undefined;
}

/** What an erasure leaves of META. It holds no personal data, and blocks the id until it expires. */
export interface Tombstone extends Item {
  readonly generation: number;
  readonly erased_at: number;
}

export type StoredMeta = MetaItem | Tombstone;

/** The two values between which a handoff moves META's `ttl`. */
export interface Grace {
  readonly usual_ttl: number;
  readonly latest_ttl: number;
}

/** A closed handoff is UNANNOUNCED until its record is stored and its event is on the bus. Then META leaves the index. */
export type HandoffQueue = HandoffStatus | "UNANNOUNCED";

export interface HighMark {
  readonly turns: number;
  readonly tokens: number;
}

export interface RewindRecord {
  /** The session's count of removals, with this one. */
  readonly serial: number;
  readonly from_turn_id: string;
  /** That turn's response id, and how those of its replies start. */
  readonly response_id: string;
  readonly reply_prefix: string;
  /** That turn was not stored, so nothing is removed yet. If it comes out of a queue, `from_turn_id` moves back to it. */
  readonly awaits_turn?: boolean;
  readonly at: number;
}

export interface HandoffState {
  readonly id: string;
  /** Rises with each move, across the session's handoffs. */
  readonly revision: number;
  readonly status: HandoffStatus;
  /** Absent once redacted. */
  readonly reason?: string;
  readonly priority: number;
  readonly requested_at: number;
  /** Where it was requested, or last claimed. Only that Region's schedule may close or requeue it. */
  readonly region?: string;
  readonly requeued_at?: number;
  /** Only release 1.1 wrote it. */
  readonly first_claimed_at?: number;
  /** Its time with agents before the current claim or wait. */
  readonly handled_ms?: number;
  /** While it waits again after a requeue. */
  readonly last_holder?: Person;
  readonly agent_id?: string;
  readonly agent_name?: string;
  readonly claimed_at?: number;
  readonly outcome?: HandoffOutcome;
  readonly released_by?: string;
  /** The name that goes with `released_by`, if a supervisor closed it who did not hold it last. */
  readonly closer_name?: string;
  readonly transferred_by?: Person;
  readonly closed_at?: number;
  readonly rating?: number;
  /** Message text. Only the record has it, never META. */
  readonly rating_comment?: string;
  /** How the session's last few handoffs before this one ended, oldest first. */
  readonly earlier?: readonly HandoffEnd[];
}

export interface Person {
  readonly id: string;
  readonly name: string;
}

/** A closed handoff. It has no `customer_id`, since a guest may sign in later. */
export interface HandoffRecord extends Item {
  readonly session_id: string;
  readonly handoff: HandoffState;
  /** The keys of the handoff index. */
  readonly handoff_queue: "CLOSED";
  readonly handoff_rank: string;
}

export interface HandoffEnd {
  readonly outcome: HandoffOutcome;
  readonly at: number;
}

export interface NoteItem extends Item {
  readonly note_id: string;
  /** Absent once redacted. */
  readonly note_text?: string;
  readonly author_id: string;
  readonly author_name: string;
  readonly created_at: number;
}

export interface StoredFlag {
  readonly reason: FlagReason;
  readonly turn_id?: string;
  readonly handoff_id?: string;
  /** Names a guardrail's stop, which blocks several turns. */
  readonly exchange?: string;
  readonly at: number;
}

/** Why a session needs a supervisor's look, and how far one has got. */
export interface FlagsItem extends Item {
  /** Newest first. */
  readonly flags: readonly StoredFlag[];
  /** Rises with each write. */
  readonly revision: number;
  /** The `at` of the newest flag that has been reviewed. */
  readonly reviewed_through?: number;
  readonly reviewed_by?: string;
  readonly reviewed_at?: number;
  /** The keys of the sessions index. The time is the session's, and `listed` is absent unless a flag awaits review. */
  readonly listed?: string;
  readonly created_at: number;
}

/** An agent's last heartbeat. All of them share one partition, which is no session's. */
export interface PresenceItem extends Item {
  readonly agent_id: string;
  readonly agent_name: string;
  readonly available: boolean;
  readonly seen_at: number;
}

/** What every customer's poll needs of the queue and of the team, in one small item. See lobby.ts. */
export interface LobbyItem extends Item {
  /** The first places in line, and when they were read. */
  readonly places?: readonly string[];
  readonly places_at?: number;
  /** How many agents are available, and when they were counted. */
  readonly agents?: number;
  readonly agents_at?: number;
}

export interface DedupItem extends Item {
  /** This and `base` are absent once a rewind has freed the response id. */
  readonly turn_id?: string;
  /** `turn_count` when the turn's first attempt read it. */
  readonly base?: number;
  /** A rewind has removed the turn, and its response id stays refused. */
  readonly rewound?: boolean;
  /** A rewind has freed the id of a redacted message, which may be used again only without text. */
  readonly redacted?: boolean;
}

/** The part of a turn that holds message text. */
export interface TurnBody {
  readonly content?: string;
  readonly tool_calls?: readonly ToolCall[];
  /** JSON. */
  readonly metadata?: string;
  /** JSON. */
  readonly native?: string;
  readonly attachments?: readonly StoredAttachment[];
}

/** The part of a turn that says what it is. */
export interface TurnLabels {
  readonly role: Role;
  readonly tool_call_id?: string;
  readonly is_error?: boolean;
  readonly author?: string;
  readonly opening?: string;
  readonly reply_to?: string;
  readonly answer_id?: string;
  readonly paused_calls?: readonly string[];
  readonly approval?: boolean;
  readonly refused_files?: readonly string[];
  readonly withheld?: boolean;
  readonly partial_reply?: boolean;
  readonly blocked?: boolean;
  readonly superseded?: boolean;
  readonly model_usage?: StoredUsage;
  readonly trace_id?: string;
}

/** Stands in for a turn's body, or for a summary's text. */
export interface Packed {
  /** Gzipped JSON of the attributes that it replaces: binary in the table, base64 in a resolver. */
  readonly packed: string;
  /** Of the JSON. Retries compare this, since gzip's bytes can differ from one machine to the next. */
  readonly digest: string;
}

export interface TurnItem extends Item, TurnLabels, TurnBody, Partial<Packed> {
  readonly response_id: string;
  readonly redacted?: boolean;
  /** The session's count of removals, with this turn's redaction or block. A summary made under a lower one may quote it. */
  readonly redaction?: number;
  /** It is being blocked, and has no `redaction` yet. */
  readonly blocking?: boolean;
  /** By the redaction of an earlier turn. */
  readonly reasoning_dropped?: boolean;
  /** The serial of the session's newest rewind before the turn's time. Only a later one can remove it. */
  readonly after_rewind?: number;
  /** JSON. Message text like the body, but it changes, so it is never gzipped with it. */
  readonly annotations?: string;
  /** The body's size as JSON, and its share of a prompt: known without unpacking it. */
  readonly bytes: number;
  readonly tokens: number;
  /** Tells the attempt that created the turn from those that found it there. */
  readonly nonce: string;
}

export interface SummaryItem extends Item, Partial<Packed> {
  readonly text?: string;
  readonly tokens: number;
  readonly through_turn_id: string;
  readonly turn_count: number;
  readonly created_at: number;
  readonly source: "excerpts" | "model" | "caller";
  /** Names the caller's summary that this one is, or builds on. A later one sorts higher; "" is none. */
  readonly basis: string;
  /** The content of the turns that it covers, which sets the budget for excerpts. */
  readonly covered_bytes: number;
  /** How many turns META counted that a rebuild did not find, so that the next run does not look again. */
  readonly shortfall: number;
  /** The session's count of removals when it was written. */
  readonly redactions: number;
  /** Written for a stable window, which then starts right after it. */
  readonly is_step?: true;
}

/** Every kind of item in a session's partition. keys.ts gives each its place. */
export interface ItemsByKind {
  note: NoteItem;
  dedup: DedupItem;
  flags: FlagsItem;
  handoff: HandoffRecord;
  /** An answer with a thumbs-down that a rewind has removed. */
  replaced: TurnItem;
  meta: StoredMeta;
  summary: SummaryItem;
  turn: TurnItem;
}

export type ItemKind = keyof ItemsByKind;

export type CustomerIndexEntry = Pick<MetaItem, "session_id" | "updated_at" | "turn_count" | "ttl">;

export type SessionsIndexEntry = Required<Pick<MetaItem, "pk" | "sk" | "listed" | "created_at" | "ttl">>;

export type HandoffIndexEntry = Pick<MetaItem, "session_id" | "customer_id" | "ttl"> &
  Required<Pick<MetaItem, "handoff" | "handoff_rank">>;

// The items of the sessions table. Each session has one META item, which holds its state, beside
// its turns and summaries. Times are epoch milliseconds, except `ttl`, which is in seconds.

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
  /**
   * When DynamoDB may delete the item. On META this is the session's expiry. Other items take
   * theirs from `itemTtl`.
   */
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
  /**
   * When a guest signed in. A turn sent `asGuest` is still accepted if it dates from before then.
   */
  readonly signed_in_at?: number;
  /** The date of the newest turn, which for an imported session is before `updated_at`. */
  readonly last_turn_at?: number;
  readonly turn_count: number;
  /** The response id of the message whose answer may go on. See floor.ts. */
  readonly floor?: string;
  /**
   * The response id of the newest message, if it was stored without taking the floor and has no
   * final reply yet.
   */
  readonly unbegun?: string;
  /** `turn_count` when the floor or the handoff last moved. It tells which turns were counted since. */
  readonly moved_after?: number;
  /** The date of the newest message. */
  readonly message_at?: number;
  /** This session took over the id of an expired one that had turns. */
  readonly restarted?: boolean;
  /**
   * The random tails of the last 16 turn ids that were counted, so that a retry is not counted
   * again.
   */
  readonly recent: readonly string[];
  /** JSON. */
  readonly page_context?: string;
  /** When the page context was redacted. A turn dated before then does not set it again. */
  readonly page_context_redacted_at?: number;
  /** The session's state, key by key. Each key and each value is JSON text. */
  readonly state_entries?: Readonly<Record<string, string>>;
  /**
   * How many characters have ever been written to the state. An update checks it to be sure that
   * writers who came in between have not filled the state.
   */
  readonly state_written?: number;
  /**
   * Counts blocks and rewinds as well as redactions, so read it with `removalsOf`. A summary run
   * compares it before and after its work, to tell whether turns were removed meanwhile.
   */
  readonly redactions?: number;
  /** How often a stored turn has changed in a way that people can see, so that its readers fetch it again. */
  readonly edits?: number;
  /** The id of the turn that changed last. */
  readonly last_edited?: string;
  /** Present if the session's window is stable, as are the next two. See stable-window.ts. */
  readonly stable_window?: HighMark;
  /**
   * How many turns the newest summary covers, and the tokens of the turns after it. Both are
   * estimates, which each summary run corrects.
   */
  readonly summarized_turns?: number;
  readonly window_tokens?: number;
  /** The last few, newest first. */
  readonly rewinds?: readonly RewindRecord[];
  /**
   * The time of the newest rewind that has dropped off `rewinds`. A turn dated before then is
   * refused.
   */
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

/**
 * META's `ttl` is `usual_ttl` until a handoff opens, and can then be extended as far as
 * `latest_ttl`.
 */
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
  /**
   * The session's `removalsOf` just after this rewind. It orders the rewind among redactions,
   * blocks and other rewinds.
   */
  readonly serial: number;
  readonly from_turn_id: string;
  /** The response id of the first removed turn, and the prefix of its replies' response ids. */
  readonly response_id: string;
  readonly reply_prefix: string;
  /**
   * The rewind named a message that was not stored, so nothing is removed yet. If the write-behind
   * queue later delivers that message, `from_turn_id` moves back to the message's time.
   */
  readonly awaits_turn?: boolean;
  /** The session's `removalsOf` just after that move. A summary from before it may quote what it removed. */
  readonly moved_serial?: number;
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
  /**
   * The Region where the handoff was requested, or last claimed. Only that Region's schedule may
   * close or requeue it.
   */
  readonly region?: string;
  readonly requeued_at?: number;
  /** Only release 1.1 wrote it. */
  readonly first_claimed_at?: number;
  /** Time spent with agents before the current claim or wait. */
  readonly handled_ms?: number;
  /** The agent who held the handoff before a requeue. Present only while it waits again. */
  readonly last_holder?: Person;
  readonly agent_id?: string;
  readonly agent_name?: string;
  readonly claimed_at?: number;
  readonly outcome?: HandoffOutcome;
  readonly released_by?: string;
  /** The name of `released_by`, if that is a supervisor who was not the last holder. */
  readonly closer_name?: string;
  readonly transferred_by?: Person;
  readonly closed_at?: number;
  readonly rating?: number;
  /** Counts as message text, so it is stored only on the `HandoffRecord`, never on META. */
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
  /**
   * Identifies the exchange that a guardrail stopped, so that its several blocked turns raise one
   * flag.
   */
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
  /**
   * With `created_at`, which is the session's start, the key of the sessions index. Absent unless a
   * flag awaits review.
   */
  readonly listed?: string;
  readonly created_at: number;
}

/** An agent's last heartbeat. All agents share the partition PRESENCE. */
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
  /**
   * The id named a redacted message that a rewind then removed. The id may be used again, but only
   * without text.
   */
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
  /**
   * The session's `removalsOf` just after this turn was redacted or blocked. A summary with a lower
   * count may still quote the turn.
   */
  readonly redaction?: number;
  /** Text beside a call, which the customer had not seen when it was stored. See `awaitsVerdict`. */
  readonly unseen?: boolean;
  /** A block has begun, but has not yet written `redaction`. */
  readonly blocking?: boolean;
  /**
   * The model's reasoning was removed from `native`, because it could quote an earlier turn that
   * was redacted.
   */
  readonly reasoning_dropped?: boolean;
  /**
   * The serial of the last rewind before this turn's time. Only a rewind with a higher serial can
   * remove the turn.
   */
  readonly after_rewind?: number;
  /**
   * JSON. Counts as message text, but changes after the turn is stored, so it is never gzipped with
   * the body.
   */
  readonly annotations?: string;
  /**
   * The body's size as JSON, and its estimated tokens in a prompt. Stored so that a window can be
   * cut without unpacking.
   */
  readonly bytes: number;
  readonly tokens: number;
  /**
   * Random for each attempt at an append. An attempt that reads back its own nonce is the one that
   * created the turn.
   */
  readonly nonce: string;
}

export interface SummaryItem extends Item, Partial<Packed> {
  readonly text?: string;
  readonly tokens: number;
  readonly through_turn_id: string;
  readonly turn_count: number;
  readonly created_at: number;
  readonly source: "excerpts" | "model" | "caller";
  /**
   * Identifies the `putSummary` text that this summary is, or builds on. A later one sorts higher,
   * and "" means none.
   */
  readonly basis: string;
  /** The size of the covered turns' content, which sets how long an excerpt summary may be. */
  readonly covered_bytes: number;
  /**
   * How many turns META had counted that a rebuild could not find. The next run does not search for
   * those again.
   */
  readonly shortfall: number;
  /** The session's `removalsOf` when this summary was written. */
  readonly redactions: number;
  /**
   * Written while the session's window was stable, so the window starts right after this summary.
   */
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

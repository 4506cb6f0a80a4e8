// Lengths are in UTF-16 code units, as JavaScript counts them. Ids are in code points.

export const MAX_ID_LENGTH = 128;
/** For a turn's content, tool calls and metadata together, and for a summary. */
export const MAX_TURN_LENGTH = 65536;
/** In UTF-8. With the largest turn, it fits DynamoDB's 400 KB even without gzip. */
export const MAX_NATIVE_BYTES = 200000;
export const MAX_TOOL_CALLS = 100;
export const MAX_PAGE_CONTEXT_LENGTH = 4096;
export const MAX_STATE_LENGTH = 2048;
/** One update names each key, and DynamoDB limits the length of its expression. */
export const MAX_STATE_KEYS_AT_ONCE = 100;
export const MAX_REASON_LENGTH = 4096;
export const MIN_RATING = 1;
export const MAX_RATING = 5;
export const MAX_COMMENT_LENGTH = 1000;
export const MAX_NOTE_LENGTH = 2000;
/** This many notes of the greatest length fit in one query's 1 MB. */
export const MAX_NOTES_PER_SESSION = 100;
export const MAX_PRIORITY = 9;
export const MAX_PAGE_SIZE = 100;
export const MAX_ANNOTATIONS_LENGTH = 2048;
/** A session with this many turns takes no new customer message. */
export const MAX_TURNS_PER_SESSION = 10000;
/**
 * How many other turns a full session still takes, so that an open answer or an agent can finish.
 */
export const TURNS_TO_FINISH = 1000;
export const MAX_GRAPHQL_INT = 2147483647;
export const MAX_CLOCK_SKEW_MS = 300000;

/**
 * The most that the turns of one API response may hold. It leaves room for a summary inside
 * AppSync's 5 MB.
 */
export const MAX_REPLY_BYTES = 3500000;

export const DEFAULT_MAX_TURNS = 10;
export const DEFAULT_GZIP_ABOVE_BYTES = 4096;

/** A run in which one of these never happened has not tested it, and fails. */
export const EVENTS = [
  "DynamoDB calls throttled",
  "DynamoDB replies lost",
  "DynamoDB sockets dropped",
  "API replies lost",
  "API sockets dropped",
  "SQS replies lost",
  "WebSockets dropped",
  "SIGKILLs",
  "turns queued",
  "loads from a fallback",
  "loads from Redis",
  "messages delivered again",
  "messages overtaken",
  "messages with two answers",
  "bursts outside an outage",
  "bursts in an outage",
  "answers resumed",
  "rewinds",
  "clears",
  "redactions",
  "sign-ins",
  "sessions expired",
  "handoffs",
  "claims lost to a rival",
  "turns refused during a claim",
  "customers erased",
  "sessions erased",
  "turns refused by an erasure",
] as const;

export type Event = (typeof EVENTS)[number];
export type Tally = Record<Event, number>;

export const newTally = () => Object.fromEntries(EVENTS.map((event) => [event, 0])) as Tally;

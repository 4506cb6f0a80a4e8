export type Kind =
  | "lost"
  | "doubled"
  | "reordered"
  | "altered"
  | "wrong session"
  | "never accepted"
  | "miscounted"
  | "answers mixed"
  | "superseded in a prompt"
  | "not whole"
  | "needsAnswer"
  | "unanswered"
  | "tool runs"
  | "answer alone"
  | "off the record"
  | "came back"
  | "left after removal"
  | "handoff"
  | "watcher"
  | "index"
  | "left after erasure"
  | "erasure unfinished"
  | "not drained"
  | "dead letter"
  | "wrong answer"
  | "never happened"
  | "memory grows";

export interface Finding {
  readonly kind: Kind;
  readonly detail: string;
}

export type Findings = Generator<Finding, void>;

export const findingsOf =
  (subject: string) =>
  (kind: Kind, what: string): Finding => ({ kind, detail: `${subject}: ${what}` });

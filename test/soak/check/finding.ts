export type Kind =
  | "lost"
  | "doubled"
  | "reordered"
  | "altered"
  | "wrong session"
  | "never accepted"
  | "miscounted"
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

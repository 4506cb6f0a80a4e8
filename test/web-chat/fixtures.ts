export const ACCESS = {
  token: "token",
  graphqlUrl: "http://127.0.0.1/graphql",
  realtimeUrl: "ws://127.0.0.1/graphql/realtime",
  expiresInMs: 3_600_000,
};

/** A turn whose response id is its text. */
export const turn = (place: number, role: string, content: string, fields = {}) => ({
  id: `turn-${place}`,
  responseId: content,
  role,
  content,
  replyTo: null,
  createdAt: new Date(0).toISOString(),
  ...fields,
});

export const pageOf = (fields = {}) => ({
  turns: [],
  redacted: [],
  replacesAfter: null,
  cursor: "cursor",
  more: false,
  status: "BOT",
  handoffId: null,
  outcome: null,
  ...fields,
});

/** For the store outside a browser: one visible tab, with no storage. */
export const LONE_TAB = {
  isHidden: () => false,
  alone: (job) => job(),
  announce() {},
  watch() {},
  keep() {},
  kept: () => undefined,
  close() {},
};

// Generated from schema.graphql by `npm run generate`. Do not edit.

import type * as Api from "./api.js";

const Handoff = `{ sessionId handoffId status customerId reason priority requestedAt agentId agentName claimedAt transferredBy outcome closedAt closedBy closedById waitSeconds handlingSeconds rating ratingComment expiresAt }`;
const HandoffEnding = `{ outcome closedAt }`;
const Rewind = `{ fromTurnId responseId rewoundAt }`;
const Session = `{ sessionId customerId tier status pageContext state turnCount createdAt updatedAt clearedAt expiresAt handoff ${Handoff} handoffEndings ${HandoffEnding} lastRewind ${Rewind} edits floor restarted window }`;
const Summary = `{ text throughTurnId turnCount createdAt }`;
const Attachment = `{ id mediaType name size notKept }`;
const ToolCall = `{ id name arguments }`;
const Usage = `{ model inputTokens outputTokens cacheReadTokens cacheWriteTokens }`;
const Turn = `{ id responseId role content attachments ${Attachment} toolCalls ${ToolCall} toolCallId isError author metadata native opening replyTo answerId pausedCalls approval refusedFiles withheld partial blocked superseded usage ${Usage} traceId annotations redacted createdAt }`;
const Context = `{ session ${Session} summary ${Summary} turns ${Turn} strayResults ${Turn} omittedTurns estimatedTokens }`;
const TurnPage = `{ items ${Turn} nextToken }`;
const TurnSearch = `{ items ${Turn} matchIds complete }`;
const Download = `{ responseId id url expiresAt }`;
const Flag = `{ reason turnId handoffId flaggedAt reviewed }`;
const ListedSession = `{ sessionId customerId status turnCount createdAt updatedAt expiresAt firstMessage flags ${Flag} flagged reviewedBy reviewedAt }`;
const ListedSessionPage = `{ items ${ListedSession} nextToken }`;
const SessionRef = `{ sessionId status preview turnCount updatedAt expiresAt }`;
const SessionPage = `{ items ${SessionRef} nextToken }`;
const HandoffPage = `{ items ${Handoff} nextToken }`;
const CustomerTurn = `{ id responseId role content attachments ${Attachment} author replyTo blocked partial interim vote createdAt }`;
const Updates = `{ turns ${CustomerTurn} redacted ${CustomerTurn} replacesAfter cursor more status handoffId outcome asksForRating agentName requeued position agentsOnline expiresAt }`;
const CustomerToken = `{ token expiresAt }`;
const Note = `{ sessionId noteId text authorId authorName redacted createdAt }`;
const Agent = `{ agentId agentName available seenAt }`;
const SessionExport = `{ session ${Session} turns ${Turn} summaries ${Summary} notes ${Note} replacedAnswers ${Turn} handoffs ${Handoff} }`;
const ExportPage = `{ items ${SessionExport} nextToken }`;
const Erasure = `{ erasureId status sessionsErased itemsErased requestedBy requestedAt completedAt sessionIds }`;
const HttpHeader = `{ name value }`;
const Upload = `{ id url headers ${HttpHeader} }`;
const PromptFile = `{ key as mediaType url data }`;
const BegunExchange = `{ exchange uploads ${Upload} needsAnswer previousReply withAgent degraded notice saved prompt files ${PromptFile} }`;
const SavedReply = `{ exchange saved finalText notice prompt files ${PromptFile} }`;
const TurnEvent = `{ sessionId turn ${Turn} turnCount status duplicate }`;
const Change = `{ sessionId }`;

/** `args` has each argument's GraphQL type. `types` are the object types in the result, its own first. */
export const OPERATIONS = {
  session: {
    kind: "query",
    args: { sessionId: "ID!", customerId: "ID", asGuest: "Boolean" },
    selection: Session,
    types: ["Session", "Rewind", "HandoffEnding", "Handoff"],
  },
  context: {
    kind: "query",
    args: {
      sessionId: "ID!",
      customerId: "ID",
      maxTurns: "Int",
      maxTokens: "Int",
      consistent: "Boolean",
      window: "WindowKind",
    },
    selection: Context,
    types: [
      "Context",
      "Turn",
      "Usage",
      "ToolCall",
      "Attachment",
      "Summary",
      "Session",
      "Rewind",
      "HandoffEnding",
      "Handoff",
    ],
  },
  turns: {
    kind: "query",
    args: {
      sessionId: "ID!",
      customerId: "ID",
      asGuest: "Boolean",
      after: "ID",
      role: "Role",
      newestFirst: "Boolean",
      consistent: "Boolean",
      limit: "Int",
      nextToken: "String",
    },
    selection: TurnPage,
    types: ["TurnPage", "Turn", "Usage", "ToolCall", "Attachment"],
  },
  searchTurns: {
    kind: "query",
    args: { sessionId: "ID!", query: "String!", maxTokens: "Int", customerId: "ID", asGuest: "Boolean" },
    selection: TurnSearch,
    types: ["TurnSearch", "Turn", "Usage", "ToolCall", "Attachment"],
  },
  attachmentUrls: {
    kind: "query",
    args: { sessionId: "ID!", files: "[FileRefInput!]!", customerId: "ID", asGuest: "Boolean" },
    selection: Download,
    types: ["Download"],
  },
  turn: {
    kind: "query",
    args: { sessionId: "ID!", responseId: "ID!" },
    selection: Turn,
    types: ["Turn", "Usage", "ToolCall", "Attachment"],
  },
  summary: {
    kind: "query",
    args: { sessionId: "ID!", throughTurnId: "ID!" },
    selection: Summary,
    types: ["Summary"],
  },
  sessions: {
    kind: "query",
    args: {
      since: "AWSDateTime",
      until: "AWSDateTime",
      flagged: "Boolean",
      limit: "Int",
      nextToken: "String",
    },
    selection: ListedSessionPage,
    types: ["ListedSessionPage", "ListedSession", "Flag"],
  },
  replacedAnswers: {
    kind: "query",
    args: { sessionId: "ID!" },
    selection: Turn,
    types: ["Turn", "Usage", "ToolCall", "Attachment"],
  },
  customerSessions: {
    kind: "query",
    args: { customerId: "ID!", limit: "Int", nextToken: "String" },
    selection: SessionPage,
    types: ["SessionPage", "SessionRef"],
  },
  resume: {
    kind: "query",
    args: { customerId: "ID!", maxTurns: "Int", maxTokens: "Int", window: "WindowKind" },
    selection: Context,
    types: [
      "Context",
      "Turn",
      "Usage",
      "ToolCall",
      "Attachment",
      "Summary",
      "Session",
      "Rewind",
      "HandoffEnding",
      "Handoff",
    ],
  },
  handoffs: {
    kind: "query",
    args: { status: "HandoffStatus", limit: "Int", nextToken: "String" },
    selection: HandoffPage,
    types: ["HandoffPage", "Handoff"],
  },
  closedHandoffs: {
    kind: "query",
    args: { sessionId: "ID", since: "AWSDateTime", until: "AWSDateTime", limit: "Int", nextToken: "String" },
    selection: HandoffPage,
    types: ["HandoffPage", "Handoff"],
  },
  updates: {
    kind: "query",
    args: { sessionId: "ID!", after: "String", customerId: "ID", asGuest: "Boolean" },
    selection: Updates,
    types: ["Updates", "CustomerTurn", "Attachment"],
  },
  customerToken: {
    kind: "query",
    args: { sessionId: "ID!", customerId: "ID", asGuest: "Boolean" },
    selection: CustomerToken,
    types: ["CustomerToken"],
  },
  notes: { kind: "query", args: { sessionId: "ID!" }, selection: Note, types: ["Note"] },
  agents: { kind: "query", args: {}, selection: Agent, types: ["Agent"] },
  exportCustomer: {
    kind: "query",
    args: { customerId: "ID!", nextToken: "String" },
    selection: ExportPage,
    types: [
      "ExportPage",
      "SessionExport",
      "Note",
      "Summary",
      "Turn",
      "Usage",
      "ToolCall",
      "Attachment",
      "Session",
      "Rewind",
      "HandoffEnding",
      "Handoff",
    ],
  },
  exportSession: {
    kind: "query",
    args: { sessionId: "ID!", nextToken: "String" },
    selection: ExportPage,
    types: [
      "ExportPage",
      "SessionExport",
      "Note",
      "Summary",
      "Turn",
      "Usage",
      "ToolCall",
      "Attachment",
      "Session",
      "Rewind",
      "HandoffEnding",
      "Handoff",
    ],
  },
  erasure: { kind: "query", args: { erasureId: "ID!" }, selection: Erasure, types: ["Erasure"] },
  erasures: { kind: "query", args: { customerId: "ID!" }, selection: Erasure, types: ["Erasure"] },
  sessionErasures: { kind: "query", args: { sessionId: "ID!" }, selection: Erasure, types: ["Erasure"] },
  startSession: {
    kind: "mutation",
    args: { input: "StartSessionInput!" },
    selection: Session,
    types: ["Session", "Rewind", "HandoffEnding", "Handoff"],
  },
  updateSession: {
    kind: "mutation",
    args: { input: "UpdateSessionInput!" },
    selection: Session,
    types: ["Session", "Rewind", "HandoffEnding", "Handoff"],
  },
  beginExchange: {
    kind: "mutation",
    args: { input: "BeginExchangeInput!" },
    selection: BegunExchange,
    types: ["BegunExchange", "PromptFile", "Upload", "HttpHeader"],
  },
  saveReply: {
    kind: "mutation",
    args: { input: "SaveReplyInput!" },
    selection: SavedReply,
    types: ["SavedReply", "PromptFile"],
  },
  appendTurn: {
    kind: "mutation",
    args: { input: "AppendTurnInput!" },
    selection: TurnEvent,
    types: ["TurnEvent", "Turn", "Usage", "ToolCall", "Attachment"],
  },
  storeAttachments: {
    kind: "mutation",
    args: { input: "StoreAttachmentsInput!" },
    selection: Upload,
    types: ["Upload", "HttpHeader"],
  },
  loadContext: {
    kind: "mutation",
    args: {
      sessionId: "ID!",
      customerId: "ID",
      maxTurns: "Int",
      maxTokens: "Int",
      consistent: "Boolean",
      window: "WindowKind",
    },
    selection: Context,
    types: [
      "Context",
      "Turn",
      "Usage",
      "ToolCall",
      "Attachment",
      "Summary",
      "Session",
      "Rewind",
      "HandoffEnding",
      "Handoff",
    ],
  },
  annotateTurn: {
    kind: "mutation",
    args: { sessionId: "ID!", responseId: "ID!", annotations: "AWSJSON" },
    selection: TurnEvent,
    types: ["TurnEvent", "Turn", "Usage", "ToolCall", "Attachment"],
  },
  markTurn: {
    kind: "mutation",
    args: {
      sessionId: "ID!",
      responseId: "ID!",
      pausedCalls: "[ID!]",
      refusedFiles: "[ID!]",
      usage: "UsageInput",
    },
    selection: TurnEvent,
    types: ["TurnEvent", "Turn", "Usage", "ToolCall", "Attachment"],
  },
  blockTurns: {
    kind: "mutation",
    args: { sessionId: "ID!", responseIds: "[ID!]!" },
    selection: Session,
    types: ["Session", "Rewind", "HandoffEnding", "Handoff"],
  },
  rewindSession: {
    kind: "mutation",
    args: { sessionId: "ID!", fromTurnId: "ID", fromResponseId: "ID" },
    selection: TurnEvent,
    types: ["TurnEvent", "Turn", "Usage", "ToolCall", "Attachment"],
  },
  putSummary: {
    kind: "mutation",
    args: { input: "PutSummaryInput!" },
    selection: Summary,
    types: ["Summary"],
  },
  summarizeSession: { kind: "mutation", args: { sessionId: "ID!" }, selection: Summary, types: ["Summary"] },
  clearSession: {
    kind: "mutation",
    args: { sessionId: "ID!" },
    selection: Session,
    types: ["Session", "Rewind", "HandoffEnding", "Handoff"],
  },
  requestHandoff: {
    kind: "mutation",
    args: { sessionId: "ID!", reason: "String!", priority: "Int" },
    selection: Handoff,
    types: ["Handoff"],
  },
  claimHandoff: { kind: "mutation", args: { sessionId: "ID!" }, selection: Handoff, types: ["Handoff"] },
  reply: {
    kind: "mutation",
    args: { input: "ReplyInput!" },
    selection: TurnEvent,
    types: ["TurnEvent", "Turn", "Usage", "ToolCall", "Attachment"],
  },
  releaseHandoff: {
    kind: "mutation",
    args: { sessionId: "ID!", handoffId: "ID!", outcome: "HandoffOutcome!" },
    selection: Handoff,
    types: ["Handoff"],
  },
  transferHandoff: {
    kind: "mutation",
    args: { sessionId: "ID!", handoffId: "ID!", agentId: "ID!" },
    selection: Handoff,
    types: ["Handoff"],
  },
  rateHandoff: {
    kind: "mutation",
    args: {
      sessionId: "ID!",
      handoffId: "ID!",
      rating: "Int!",
      comment: "String",
      customerId: "ID",
      asGuest: "Boolean",
    },
    selection: Handoff,
    types: ["Handoff"],
  },
  closeOverdueHandoff: {
    kind: "mutation",
    args: { sessionId: "ID!", handoffId: "ID!" },
    selection: Handoff,
    types: ["Handoff"],
  },
  publishChange: { kind: "mutation", args: { sessionId: "ID!" }, selection: Change, types: ["Change"] },
  setPresence: { kind: "mutation", args: { available: "Boolean!" }, selection: Agent, types: ["Agent"] },
  addNote: {
    kind: "mutation",
    args: { sessionId: "ID!", noteId: "ID!", text: "String!" },
    selection: Note,
    types: ["Note"],
  },
  restoreNote: { kind: "mutation", args: { input: "RestoreNoteInput!" }, selection: Note, types: ["Note"] },
  markReviewed: {
    kind: "mutation",
    args: { sessionId: "ID!", flaggedAt: "AWSDateTime" },
    selection: ListedSession,
    types: ["ListedSession", "Flag"],
  },
  redactNote: {
    kind: "mutation",
    args: { sessionId: "ID!", noteId: "ID!" },
    selection: Note,
    types: ["Note"],
  },
  redactTurn: {
    kind: "mutation",
    args: { sessionId: "ID!", turnId: "ID!" },
    selection: TurnEvent,
    types: ["TurnEvent", "Turn", "Usage", "ToolCall", "Attachment"],
  },
  redactSession: {
    kind: "mutation",
    args: { sessionId: "ID!", parts: "[SessionPart!]!" },
    selection: Session,
    types: ["Session", "Rewind", "HandoffEnding", "Handoff"],
  },
  eraseCustomer: { kind: "mutation", args: { customerId: "ID!" }, selection: Erasure, types: ["Erasure"] },
  eraseSession: { kind: "mutation", args: { sessionId: "ID!" }, selection: Erasure, types: ["Erasure"] },
  onTurn: {
    kind: "subscription",
    args: { sessionId: "ID!" },
    selection: TurnEvent,
    types: ["TurnEvent", "Turn", "Usage", "ToolCall", "Attachment"],
  },
  onChange: { kind: "subscription", args: { sessionId: "ID!" }, selection: Change, types: ["Change"] },
  onNote: { kind: "subscription", args: { sessionId: "ID!" }, selection: Note, types: ["Note"] },
  onHandoff: { kind: "subscription", args: { sessionId: "ID" }, selection: Handoff, types: ["Handoff"] },
} as const;

export interface Signatures {
  session: { args: Api.QuerySessionArgs; result: NonNullable<Api.Query["session"]> };
  context: { args: Api.QueryContextArgs; result: NonNullable<Api.Query["context"]> };
  turns: { args: Api.QueryTurnsArgs; result: NonNullable<Api.Query["turns"]> };
  searchTurns: { args: Api.QuerySearchTurnsArgs; result: NonNullable<Api.Query["searchTurns"]> };
  attachmentUrls: { args: Api.QueryAttachmentUrlsArgs; result: NonNullable<Api.Query["attachmentUrls"]> };
  turn: { args: Api.QueryTurnArgs; result: Api.Query["turn"] };
  summary: { args: Api.QuerySummaryArgs; result: Api.Query["summary"] };
  sessions: { args: Api.QuerySessionsArgs; result: NonNullable<Api.Query["sessions"]> };
  replacedAnswers: { args: Api.QueryReplacedAnswersArgs; result: NonNullable<Api.Query["replacedAnswers"]> };
  customerSessions: {
    args: Api.QueryCustomerSessionsArgs;
    result: NonNullable<Api.Query["customerSessions"]>;
  };
  resume: { args: Api.QueryResumeArgs; result: Api.Query["resume"] };
  handoffs: { args: Api.QueryHandoffsArgs; result: NonNullable<Api.Query["handoffs"]> };
  closedHandoffs: { args: Api.QueryClosedHandoffsArgs; result: NonNullable<Api.Query["closedHandoffs"]> };
  updates: { args: Api.QueryUpdatesArgs; result: NonNullable<Api.Query["updates"]> };
  customerToken: { args: Api.QueryCustomerTokenArgs; result: NonNullable<Api.Query["customerToken"]> };
  notes: { args: Api.QueryNotesArgs; result: NonNullable<Api.Query["notes"]> };
  agents: { args: Record<string, never>; result: NonNullable<Api.Query["agents"]> };
  exportCustomer: { args: Api.QueryExportCustomerArgs; result: NonNullable<Api.Query["exportCustomer"]> };
  exportSession: { args: Api.QueryExportSessionArgs; result: NonNullable<Api.Query["exportSession"]> };
  erasure: { args: Api.QueryErasureArgs; result: Api.Query["erasure"] };
  erasures: { args: Api.QueryErasuresArgs; result: NonNullable<Api.Query["erasures"]> };
  sessionErasures: { args: Api.QuerySessionErasuresArgs; result: NonNullable<Api.Query["sessionErasures"]> };
  startSession: { args: Api.MutationStartSessionArgs; result: NonNullable<Api.Mutation["startSession"]> };
  updateSession: { args: Api.MutationUpdateSessionArgs; result: NonNullable<Api.Mutation["updateSession"]> };
  beginExchange: { args: Api.MutationBeginExchangeArgs; result: NonNullable<Api.Mutation["beginExchange"]> };
  saveReply: { args: Api.MutationSaveReplyArgs; result: NonNullable<Api.Mutation["saveReply"]> };
  appendTurn: { args: Api.MutationAppendTurnArgs; result: NonNullable<Api.Mutation["appendTurn"]> };
  storeAttachments: {
    args: Api.MutationStoreAttachmentsArgs;
    result: NonNullable<Api.Mutation["storeAttachments"]>;
  };
  loadContext: { args: Api.MutationLoadContextArgs; result: NonNullable<Api.Mutation["loadContext"]> };
  annotateTurn: { args: Api.MutationAnnotateTurnArgs; result: NonNullable<Api.Mutation["annotateTurn"]> };
  markTurn: { args: Api.MutationMarkTurnArgs; result: NonNullable<Api.Mutation["markTurn"]> };
  blockTurns: { args: Api.MutationBlockTurnsArgs; result: NonNullable<Api.Mutation["blockTurns"]> };
  rewindSession: { args: Api.MutationRewindSessionArgs; result: NonNullable<Api.Mutation["rewindSession"]> };
  putSummary: { args: Api.MutationPutSummaryArgs; result: NonNullable<Api.Mutation["putSummary"]> };
  summarizeSession: { args: Api.MutationSummarizeSessionArgs; result: Api.Mutation["summarizeSession"] };
  clearSession: { args: Api.MutationClearSessionArgs; result: NonNullable<Api.Mutation["clearSession"]> };
  requestHandoff: {
    args: Api.MutationRequestHandoffArgs;
    result: NonNullable<Api.Mutation["requestHandoff"]>;
  };
  claimHandoff: { args: Api.MutationClaimHandoffArgs; result: NonNullable<Api.Mutation["claimHandoff"]> };
  reply: { args: Api.MutationReplyArgs; result: NonNullable<Api.Mutation["reply"]> };
  releaseHandoff: {
    args: Api.MutationReleaseHandoffArgs;
    result: NonNullable<Api.Mutation["releaseHandoff"]>;
  };
  transferHandoff: {
    args: Api.MutationTransferHandoffArgs;
    result: NonNullable<Api.Mutation["transferHandoff"]>;
  };
  rateHandoff: { args: Api.MutationRateHandoffArgs; result: NonNullable<Api.Mutation["rateHandoff"]> };
  closeOverdueHandoff: {
    args: Api.MutationCloseOverdueHandoffArgs;
    result: NonNullable<Api.Mutation["closeOverdueHandoff"]>;
  };
  publishChange: { args: Api.MutationPublishChangeArgs; result: NonNullable<Api.Mutation["publishChange"]> };
  setPresence: { args: Api.MutationSetPresenceArgs; result: NonNullable<Api.Mutation["setPresence"]> };
  addNote: { args: Api.MutationAddNoteArgs; result: NonNullable<Api.Mutation["addNote"]> };
  restoreNote: { args: Api.MutationRestoreNoteArgs; result: NonNullable<Api.Mutation["restoreNote"]> };
  markReviewed: { args: Api.MutationMarkReviewedArgs; result: NonNullable<Api.Mutation["markReviewed"]> };
  redactNote: { args: Api.MutationRedactNoteArgs; result: NonNullable<Api.Mutation["redactNote"]> };
  redactTurn: { args: Api.MutationRedactTurnArgs; result: NonNullable<Api.Mutation["redactTurn"]> };
  redactSession: { args: Api.MutationRedactSessionArgs; result: NonNullable<Api.Mutation["redactSession"]> };
  eraseCustomer: { args: Api.MutationEraseCustomerArgs; result: NonNullable<Api.Mutation["eraseCustomer"]> };
  eraseSession: { args: Api.MutationEraseSessionArgs; result: NonNullable<Api.Mutation["eraseSession"]> };
  onTurn: { args: Api.SubscriptionOnTurnArgs; result: NonNullable<Api.Subscription["onTurn"]> };
  onChange: { args: Api.SubscriptionOnChangeArgs; result: NonNullable<Api.Subscription["onChange"]> };
  onNote: { args: Api.SubscriptionOnNoteArgs; result: NonNullable<Api.Subscription["onNote"]> };
  onHandoff: { args: Api.SubscriptionOnHandoffArgs; result: NonNullable<Api.Subscription["onHandoff"]> };
}

/** The root fields that are open to IAM callers. */
export type IamField =
  | "session"
  | "context"
  | "turns"
  | "searchTurns"
  | "attachmentUrls"
  | "turn"
  | "summary"
  | "sessions"
  | "customerSessions"
  | "resume"
  | "handoffs"
  | "closedHandoffs"
  | "updates"
  | "customerToken"
  | "exportCustomer"
  | "exportSession"
  | "erasure"
  | "erasures"
  | "sessionErasures"
  | "startSession"
  | "updateSession"
  | "beginExchange"
  | "saveReply"
  | "appendTurn"
  | "storeAttachments"
  | "loadContext"
  | "annotateTurn"
  | "markTurn"
  | "blockTurns"
  | "rewindSession"
  | "putSummary"
  | "summarizeSession"
  | "clearSession"
  | "requestHandoff"
  | "releaseHandoff"
  | "rateHandoff"
  | "closeOverdueHandoff"
  | "publishChange"
  | "restoreNote"
  | "redactNote"
  | "redactTurn"
  | "redactSession"
  | "eraseCustomer"
  | "eraseSession"
  | "onTurn"
  | "onHandoff";

/** The fields and arguments of type AWSJSON, which travel as JSON text. */
export const JSON_FIELDS: readonly string[] = ["pageContext", "state", "metadata", "native", "annotations"];

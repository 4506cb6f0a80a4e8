// Generated from schema.graphql by `npm run generate`. Do not edit.

export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> =
  T | { [P in keyof T]?: P extends " $fragmentName" | "__typename" ? T[P] : never };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string };
  String: { input: string; output: string };
  Boolean: { input: boolean; output: boolean };
  Int: { input: number; output: number };
  Float: { input: number; output: number };
  AWSDateTime: { input: string; output: string };
  AWSJSON: { input: unknown; output: unknown };
};

export type Role =
  | "USER"
  | "ASSISTANT"
  | "SYSTEM"
  | "TOOL"
  /** A person who took the conversation over. */
  | "AGENT";

/** Sets how long a session is kept: by default 24, 48 and 72 hours. */
export type Tier = "GUEST" | "STANDARD" | "PREMIUM";

export type SessionStatus = "BOT" | "WAITING" | "CLAIMED";

export type WindowKind =
  /** The newest summary and the latest `maxTurns` turns, 10 by default, within `maxTokens`. */
  | "SLIDING"
  /** The newest summary and every turn after it. `maxTurns` and `maxTokens` do not apply. */
  | "STABLE";

export type HandoffStatus = "WAITING" | "CLAIMED" | "CLOSED";

export type HandoffOutcome =
  | "RESOLVED"
  | "RETURN_TO_BOT"
  /** Back to the queue, keeping its place in line. */
  | "REQUEUE"
  /** The customer left. */
  | "ABANDONED"
  /** Nobody claimed it within `handoffTimeout`. No caller may give this. */
  | "TIMED_OUT"
  /** The session was about to expire. No caller may give this. */
  | "EXPIRED";

/** Text that a session holds outside its turns. */
export type SessionPart =
  /** Of all the session's handoffs, as is the next. */
  "HANDOFF_REASON" | "RATING_COMMENT" | "PAGE_CONTEXT" | "STATE";

/** Why a file's bytes are not stored. */
export type NotKept =
  | "OUTAGE"
  | "TOO_LARGE"
  /** They were not there when the turn was exported, or its answer lost to another. */
  | "MISSING"
  /** They are on their way. Append the turn again to say how that ended. */
  | "UPLOADING";

export type Saved =
  | "STORED"
  /** It is in the write-behind queue, and is stored once the outage ends. */
  | "QUEUED";

/** How a provider's request spells a file's bytes. */
export type FileSpelling = "BYTES" | "BASE64" | "DATA_URL";

export type FlagReason =
  | "THUMBS_DOWN"
  | "GUARDRAIL"
  /** A handoff was rated 2 or less. */
  | "LOW_RATING";

export type ErasureStatus =
  /** Sessions are still being deleted. */
  | "ERASING"
  /** Every known session is gone; a later sweep looks for stragglers. */
  | "VERIFYING"
  | "COMPLETE";

export type Session = {
  readonly sessionId: Scalars["ID"]["output"];
  readonly customerId: Maybe<Scalars["ID"]["output"]>;
  readonly tier: Tier;
  readonly status: SessionStatus;
  readonly pageContext: Maybe<Scalars["AWSJSON"]["output"]>;
  /** A small object of the orchestrator's own, such as a cart's id. Null until it is set. */
  readonly state: Maybe<Scalars["AWSJSON"]["output"]>;
  readonly turnCount: Scalars["Int"]["output"];
  readonly createdAt: Scalars["AWSDateTime"]["output"];
  readonly updatedAt: Scalars["AWSDateTime"]["output"];
  /** When it was last cleared. */
  readonly clearedAt: Maybe<Scalars["AWSDateTime"]["output"]>;
  /** Fixed at creation. Only `handoffGrace` moves it, while a handoff is open. */
  readonly expiresAt: Scalars["AWSDateTime"]["output"];
  /** The current or latest one. */
  readonly handoff: Maybe<Handoff>;
  /** How the last five handoffs since any clear ended, oldest first. A prompt says so between its turns. */
  readonly handoffEndings: Maybe<ReadonlyArray<HandoffEnding>>;
  readonly lastRewind: Maybe<Rewind>;
  /** Rises when a stored turn is redacted or blocked, or a retry changes it. Then read the turns again. */
  readonly edits: Maybe<Scalars["Int"]["output"]>;
  /** The response id of the message that has the floor. Null until one takes it, and after a rewind or a clear. */
  readonly floor: Maybe<Scalars["ID"]["output"]>;
  /** It took the place of an expired session that had turns. False again after a clear. */
  readonly restarted: Maybe<Scalars["Boolean"]["output"]>;
  /** STABLE once a turn has come with `stableWindow`. */
  readonly window: Maybe<WindowKind>;
};

export type HandoffEnding = {
  readonly outcome: HandoffOutcome;
  readonly closedAt: Scalars["AWSDateTime"]["output"];
};

export type Rewind = {
  /** The first turn that it removed. */
  readonly fromTurnId: Scalars["ID"]["output"];
  /** That turn's, which may be used again. */
  readonly responseId: Scalars["ID"]["output"];
  readonly rewoundAt: Scalars["AWSDateTime"]["output"];
};

export type SessionRef = {
  readonly sessionId: Scalars["ID"]["output"];
  readonly status: SessionStatus;
  /** The latest text that the customer may see, on one line of at most 140 characters. Null if there is none. */
  readonly preview: Maybe<Scalars["String"]["output"]>;
  readonly turnCount: Scalars["Int"]["output"];
  readonly updatedAt: Scalars["AWSDateTime"]["output"];
  readonly expiresAt: Scalars["AWSDateTime"]["output"];
};

export type SessionPage = {
  readonly items: ReadonlyArray<SessionRef>;
  readonly nextToken: Maybe<Scalars["String"]["output"]>;
};

/** Why a session needs a supervisor's look. */
export type Flag = {
  readonly reason: FlagReason;
  /** The turn with the thumbs-down, which may be in `replacedAnswers` by now, or the first that a guardrail stopped. */
  readonly turnId: Maybe<Scalars["ID"]["output"]>;
  /** The handoff that was rated. */
  readonly handoffId: Maybe<Scalars["ID"]["output"]>;
  readonly flaggedAt: Scalars["AWSDateTime"]["output"];
  readonly reviewed: Scalars["Boolean"]["output"];
};

export type ListedSession = {
  readonly sessionId: Scalars["ID"]["output"];
  readonly customerId: Maybe<Scalars["ID"]["output"]>;
  readonly status: SessionStatus;
  readonly turnCount: Scalars["Int"]["output"];
  readonly createdAt: Scalars["AWSDateTime"]["output"];
  readonly updatedAt: Scalars["AWSDateTime"]["output"];
  readonly expiresAt: Scalars["AWSDateTime"]["output"];
  /** The customer's first text, on one line of at most 140 characters. Null if there is none. */
  readonly firstMessage: Maybe<Scalars["String"]["output"]>;
  /** The latest 50 since any clear, newest first. */
  readonly flags: ReadonlyArray<Flag>;
  /** One of the flags has not been reviewed. */
  readonly flagged: Scalars["Boolean"]["output"];
  /** Who last marked it as reviewed. */
  readonly reviewedBy: Maybe<Scalars["String"]["output"]>;
  readonly reviewedAt: Maybe<Scalars["AWSDateTime"]["output"]>;
};

export type ListedSessionPage = {
  readonly items: ReadonlyArray<ListedSession>;
  /** Null on the last page. A page can be short, or empty, and still have one. */
  readonly nextToken: Maybe<Scalars["String"]["output"]>;
};

export type ToolCall = {
  readonly id: Scalars["ID"]["output"];
  readonly name: Scalars["String"]["output"];
  readonly arguments: Scalars["String"]["output"];
};

export type Attachment = {
  /** The SHA-256 of its bytes, in lower-case hex. */
  readonly id: Scalars["ID"]["output"];
  /** As its sender claimed. */
  readonly mediaType: Scalars["String"]["output"];
  /** Message text: never use it as a path or as markup. */
  readonly name: Maybe<Scalars["String"]["output"]>;
  /** In bytes. */
  readonly size: Scalars["Int"]["output"];
  /** Null if its bytes are stored. */
  readonly notKept: Maybe<NotKept>;
};

export type HttpHeader = {
  readonly name: Scalars["String"]["output"];
  readonly value: Scalars["String"]["output"];
};

/** PUT the file's bytes to `url`, with `headers`. It must start within a minute. */
export type Upload = {
  readonly id: Scalars["ID"]["output"];
  readonly url: Scalars["String"]["output"];
  readonly headers: ReadonlyArray<HttpHeader>;
};

export type Download = {
  readonly responseId: Scalars["ID"]["output"];
  readonly id: Scalars["ID"]["output"];
  /** Whoever has it can GET the file until `expiresAt`. */
  readonly url: Scalars["String"]["output"];
  readonly expiresAt: Scalars["AWSDateTime"]["output"];
};

/** What one call to a model used. The counts mean the same for every provider. */
export type Usage = {
  readonly model: Maybe<Scalars["String"]["output"]>;
  /** The whole prompt, including what was read from the cache or written to it. */
  readonly inputTokens: Scalars["Int"]["output"];
  /** Including reasoning. */
  readonly outputTokens: Scalars["Int"]["output"];
  readonly cacheReadTokens: Scalars["Int"]["output"];
  readonly cacheWriteTokens: Scalars["Int"]["output"];
};

export type Turn = {
  /** Sorts in conversation order. */
  readonly id: Scalars["ID"]["output"];
  readonly responseId: Scalars["ID"]["output"];
  readonly role: Role;
  /** Null and the empty string are different, and both are kept. */
  readonly content: Maybe<Scalars["String"]["output"]>;
  /** Null if it has none. `attachmentUrls` leads to their bytes. */
  readonly attachments: Maybe<ReadonlyArray<Attachment>>;
  readonly toolCalls: Maybe<ReadonlyArray<ToolCall>>;
  readonly toolCallId: Maybe<Scalars["ID"]["output"]>;
  /** Marks a failed tool result. */
  readonly isError: Maybe<Scalars["Boolean"]["output"]>;
  /** An agent's, tool's or sub-agent's name. */
  readonly author: Maybe<Scalars["String"]["output"]>;
  readonly metadata: Maybe<Scalars["AWSJSON"]["output"]>;
  /** What a model's reply held beyond `content` and `toolCalls`, such as signed reasoning, in the client's format. */
  readonly native: Maybe<Scalars["AWSJSON"]["output"]>;
  /** On a turn that had reasoning: the client's mark of how the prompt began, to which a signature may be bound. */
  readonly opening: Maybe<Scalars["ID"]["output"]>;
  /** The response id of the message that it answers. */
  readonly replyTo: Maybe<Scalars["ID"]["output"]>;
  /** Tells the turns of one answer to a message from those of another. */
  readonly answerId: Maybe<Scalars["ID"]["output"]>;
  /** The ids of its calls that wait for an approval or for the browser. No other message waits for those. */
  readonly pausedCalls: Maybe<ReadonlyArray<Scalars["ID"]["output"]>>;
  /** On a TOOL turn: not a result, but leave to run the call `toolCallId`. */
  readonly approval: Maybe<Scalars["Boolean"]["output"]>;
  /** The ids of its files that a model refused. People still see them, and later prompts do not. */
  readonly refusedFiles: Maybe<ReadonlyArray<Scalars["ID"]["output"]>>;
  /** Its text was refused, and is kept only for the record: for neither the customer nor a prompt. Its calls stand. */
  readonly withheld: Maybe<Scalars["Boolean"]["output"]>;
  /** A reply that was cut off. */
  readonly partial: Maybe<Scalars["Boolean"]["output"]>;
  /** Part of an exchange that a guardrail stopped. No context or summary holds it. */
  readonly blocked: Maybe<Scalars["Boolean"]["output"]>;
  /** A call that was overtaken, or a call or result of an answer that lost to another. No context or summary holds it. */
  readonly superseded: Maybe<Scalars["Boolean"]["output"]>;
  /** Of the call to a model that wrote it. Never part of a prompt. */
  readonly usage: Maybe<Usage>;
  /** The trace that was active when a bot's turn was saved. */
  readonly traceId: Maybe<Scalars["ID"]["output"]>;
  /** From `annotateTurn`. Never part of a prompt. */
  readonly annotations: Maybe<Scalars["AWSJSON"]["output"]>;
  readonly redacted: Maybe<Scalars["Boolean"]["output"]>;
  readonly createdAt: Scalars["AWSDateTime"]["output"];
};

export type TurnPage = {
  readonly items: ReadonlyArray<Turn>;
  /** Null on the last page. A page can be short and still have one. */
  readonly nextToken: Maybe<Scalars["String"]["output"]>;
};

export type TurnSearch = {
  /** Matches and their neighbours, oldest first, without `metadata`, `native` or `annotations`. A long one is cut. */
  readonly items: ReadonlyArray<Turn>;
  /** Those that hold a word of the query, best first. */
  readonly matchIds: ReadonlyArray<Scalars["ID"]["output"]>;
  /** False if time ran out before the oldest turns were read. */
  readonly complete: Scalars["Boolean"]["output"];
};

/** Subscribers get only the fields that the mutation's caller selected. */
export type TurnEvent = {
  readonly sessionId: Scalars["ID"]["output"];
  /** Null after a rewind: read the session again. */
  readonly turn: Maybe<Turn>;
  readonly turnCount: Maybe<Scalars["Int"]["output"]>;
  readonly status: Maybe<SessionStatus>;
  /** The turn was already stored. */
  readonly duplicate: Maybe<Scalars["Boolean"]["output"]>;
};

export type Summary = {
  readonly text: Scalars["String"]["output"];
  /** The last turn that it covers. */
  readonly throughTurnId: Scalars["ID"]["output"];
  /** How many turns it covers. */
  readonly turnCount: Scalars["Int"]["output"];
  readonly createdAt: Scalars["AWSDateTime"]["output"];
};

export type Context = {
  readonly session: Session;
  readonly summary: Maybe<Summary>;
  /** Oldest first. May overlap the summary, and never holds a tool result without its call. */
  readonly turns: ReadonlyArray<Turn>;
  /** The window's tool results whose calls are before it, oldest first. A prompt can show them as text. */
  readonly strayResults: Maybe<ReadonlyArray<Turn>>;
  /** Turns in neither the summary nor the window: an estimate, never negative. */
  readonly omittedTurns: Scalars["Int"]["output"];
  /** For the summary and the turns together. */
  readonly estimatedTokens: Scalars["Int"]["output"];
};

export type Handoff = {
  readonly sessionId: Scalars["ID"]["output"];
  readonly handoffId: Maybe<Scalars["ID"]["output"]>;
  readonly status: Maybe<HandoffStatus>;
  readonly customerId: Maybe<Scalars["ID"]["output"]>;
  readonly reason: Maybe<Scalars["String"]["output"]>;
  /** 0 to 9. Higher is served first, then the oldest. */
  readonly priority: Maybe<Scalars["Int"]["output"]>;
  readonly requestedAt: Maybe<Scalars["AWSDateTime"]["output"]>;
  /** Who holds it. Once it is closed, who held it last. */
  readonly agentId: Maybe<Scalars["ID"]["output"]>;
  readonly agentName: Maybe<Scalars["String"]["output"]>;
  readonly claimedAt: Maybe<Scalars["AWSDateTime"]["output"]>;
  /** Who gave it to its agent, unless they claimed it. */
  readonly transferredBy: Maybe<Scalars["String"]["output"]>;
  readonly outcome: Maybe<HandoffOutcome>;
  readonly closedAt: Maybe<Scalars["AWSDateTime"]["output"]>;
  /** The name of the agent or supervisor who closed it. Null if the orchestrator or the schedule did. */
  readonly closedBy: Maybe<Scalars["String"]["output"]>;
  readonly closedById: Maybe<Scalars["ID"]["output"]>;
  /** All of its time in line, with any after a requeue. Null while it is there. */
  readonly waitSeconds: Maybe<Scalars["Int"]["output"]>;
  /** All of its time with any agent. Null until it is closed, and if nobody held it. */
  readonly handlingSeconds: Maybe<Scalars["Int"]["output"]>;
  /** The customer's 1 to 5. */
  readonly rating: Maybe<Scalars["Int"]["output"]>;
  /** Message text. `Session.handoff` and `onHandoff` never have it. */
  readonly ratingComment: Maybe<Scalars["String"]["output"]>;
  /** When the session expires. The handoff is closed as EXPIRED about two minutes before. */
  readonly expiresAt: Maybe<Scalars["AWSDateTime"]["output"]>;
};

/** A turn as its customer may see it. */
export type CustomerTurn = {
  /** Sorts in conversation order. */
  readonly id: Scalars["ID"]["output"];
  readonly responseId: Scalars["ID"]["output"];
  /** USER, ASSISTANT or AGENT. */
  readonly role: Role;
  readonly content: Maybe<Scalars["String"]["output"]>;
  /** Null if it has none. `attachmentUrls` leads to their bytes. */
  readonly attachments: Maybe<ReadonlyArray<Attachment>>;
  /** The agent's name. */
  readonly author: Maybe<Scalars["String"]["output"]>;
  /** The response id of the message that a bot's turn answers. */
  readonly replyTo: Maybe<Scalars["ID"]["output"]>;
  /** Part of an exchange that a guardrail stopped. */
  readonly blocked: Scalars["Boolean"]["output"];
  /** A reply that was cut off. */
  readonly partial: Scalars["Boolean"]["output"];
  /** Said beside a tool call, such as “Let me check”, so it does not end the answer. */
  readonly interim: Scalars["Boolean"]["output"];
  /** The `vote` in its annotations, if that is `up` or `down`. A new vote does not bring the turn again. */
  readonly vote: Maybe<Scalars["String"]["output"]>;
  readonly createdAt: Scalars["AWSDateTime"]["output"];
};

/** What a customer's channel needs to show a conversation, and to relay a handoff. */
export type Updates = {
  /** Oldest first. A turn can come again, as `replacesAfter` says, so know them by `id`. */
  readonly turns: ReadonlyArray<CustomerTurn>;
  /** The turns among those whose text a redaction has removed. They have no content or files. */
  readonly redacted: ReadonlyArray<CustomerTurn>;
  /**
   * Null unless turns that earlier calls gave have changed or gone. Then forget each turn whose `id` sorts after
   * this. Those that still stand come again, from this page on.
   */
  readonly replacesAfter: Maybe<Scalars["ID"]["output"]>;
  /** The next call's `after`. */
  readonly cursor: Scalars["String"]["output"];
  /** There are further turns already. */
  readonly more: Scalars["Boolean"]["output"];
  readonly status: SessionStatus;
  /** The current or latest handoff. */
  readonly handoffId: Maybe<Scalars["ID"]["output"]>;
  /** How it ended, once it has. */
  readonly outcome: Maybe<HandoffOutcome>;
  /** A person has closed it, and the customer has not rated it. */
  readonly asksForRating: Scalars["Boolean"]["output"];
  /** While CLAIMED. */
  readonly agentName: Maybe<Scalars["String"]["output"]>;
  /** WAITING again, because the agent who had joined has gone. */
  readonly requeued: Scalars["Boolean"]["output"];
  /** While WAITING: 1 is next in line, and 101 is anywhere past 100. A few seconds old, and null when it is not known. */
  readonly position: Maybe<Scalars["Int"]["output"]>;
  /** How many agents are available. Null when it is not known, and for a customer's token unless WAITING. */
  readonly agentsOnline: Maybe<Scalars["Int"]["output"]>;
  /** When the session expires. */
  readonly expiresAt: Scalars["AWSDateTime"]["output"];
};

/** Lets a browser read one session, as it is now. */
export type CustomerToken = {
  /** The whole value of the `authorization` header. */
  readonly token: Scalars["String"]["output"];
  readonly expiresAt: Scalars["AWSDateTime"]["output"];
};

/** AppSync gives a subscriber all that was published, whatever a field's rules say, so this holds nothing else. */
export type Change = {
  readonly sessionId: Scalars["ID"]["output"];
};

/** For the team alone. It is not a turn, so no prompt, summary or customer gets it. */
export type Note = {
  readonly sessionId: Scalars["ID"]["output"];
  readonly noteId: Scalars["ID"]["output"];
  /** Null once redacted. */
  readonly text: Maybe<Scalars["String"]["output"]>;
  readonly authorId: Maybe<Scalars["ID"]["output"]>;
  readonly authorName: Maybe<Scalars["String"]["output"]>;
  readonly redacted: Maybe<Scalars["Boolean"]["output"]>;
  /** Places it among the turns. */
  readonly createdAt: Maybe<Scalars["AWSDateTime"]["output"]>;
};

export type Agent = {
  readonly agentId: Scalars["ID"]["output"];
  readonly agentName: Scalars["String"]["output"];
  readonly available: Scalars["Boolean"]["output"];
  /** The last heartbeat. */
  readonly seenAt: Scalars["AWSDateTime"]["output"];
};

export type HandoffPage = {
  readonly items: ReadonlyArray<Handoff>;
  readonly nextToken: Maybe<Scalars["String"]["output"]>;
};

export type Erasure = {
  /** New for each request. */
  readonly erasureId: Scalars["ID"]["output"];
  readonly status: ErasureStatus;
  readonly sessionsErased: Scalars["Int"]["output"];
  readonly itemsErased: Scalars["Int"]["output"];
  readonly requestedBy: Scalars["String"]["output"];
  readonly requestedAt: Scalars["AWSDateTime"]["output"];
  readonly completedAt: Maybe<Scalars["AWSDateTime"]["output"]>;
  /** In the reply to `eraseCustomer` alone: up to 1,000 of the sessions found, for a caller that caches them. */
  readonly sessionIds: Maybe<ReadonlyArray<Scalars["ID"]["output"]>>;
};

export type SessionExport = {
  readonly session: Session;
  readonly turns: ReadonlyArray<Turn>;
  readonly summaries: ReadonlyArray<Summary>;
  readonly notes: ReadonlyArray<Note>;
  readonly replacedAnswers: ReadonlyArray<Turn>;
  /** The closed ones. An open one is `session.handoff`. */
  readonly handoffs: ReadonlyArray<Handoff>;
};

/** A long session spans pages. */
export type ExportPage = {
  readonly items: ReadonlyArray<SessionExport>;
  readonly nextToken: Maybe<Scalars["String"]["output"]>;
};

/** The bytes that belong wherever a prompt has an object whose `$file` is this `key`. */
export type PromptFile = {
  /** Random for each response, so nothing that a customer or a model wrote can pass for a file's place. */
  readonly key: Scalars["ID"]["output"];
  readonly as: FileSpelling;
  readonly mediaType: Maybe<Scalars["String"]["output"]>;
  /** GET it within five minutes. */
  readonly url: Maybe<Scalars["String"]["output"]>;
  /** In base64, for bytes that have no `url`. */
  readonly data: Maybe<Scalars["String"]["output"]>;
};

export type BegunExchange = {
  /** For the next call. It is opaque, and holds message text. */
  readonly exchange: Scalars["String"]["output"];
  /** If there are any, make them and call again with `exchange`. Until there are none, the fields below say nothing. */
  readonly uploads: ReadonlyArray<Upload>;
  /** False if a person has the conversation, if the message has its reply, or if a later message's answer covers it. */
  readonly needsAnswer: Scalars["Boolean"]["output"];
  /** The reply that an earlier delivery of the message got. */
  readonly previousReply: Maybe<Scalars["String"]["output"]>;
  readonly withAgent: Scalars["Boolean"]["output"];
  /** An outage has kept all or part of the conversation from being read. */
  readonly degraded: Scalars["Boolean"]["output"];
  /** Words to send ahead of the reply, when an outage or an expiry has emptied the context. */
  readonly notice: Maybe<Scalars["String"]["output"]>;
  /** What became of the message. */
  readonly saved: Maybe<Saved>;
  /** The provider's request, as JSON. Null unless `needsAnswer`. */
  readonly prompt: Maybe<Scalars["String"]["output"]>;
  readonly files: ReadonlyArray<PromptFile>;
};

export type SavedReply = {
  /** For the next call, in place of the last. */
  readonly exchange: Scalars["String"]["output"];
  /** Null without a `reply`. */
  readonly saved: Maybe<Saved>;
  /** The final reply, once this exchange has saved it. Send it. */
  readonly finalText: Maybe<Scalars["String"]["output"]>;
  readonly notice: Maybe<Scalars["String"]["output"]>;
  /** The provider's next request, as JSON. Null after a final reply, and after `failed`. */
  readonly prompt: Maybe<Scalars["String"]["output"]>;
  readonly files: ReadonlyArray<PromptFile>;
};

export type StartSessionInput = {
  /** Generated if absent. With one, the same call again is safe. */
  readonly sessionId?: InputMaybe<Scalars["ID"]["input"]>;
  readonly customerId?: InputMaybe<Scalars["ID"]["input"]>;
  /** GUEST without a customer, else STANDARD. */
  readonly tier?: InputMaybe<Tier>;
  readonly pageContext?: InputMaybe<Scalars["AWSJSON"]["input"]>;
  /** May only shorten the tier's retention. */
  readonly ttlSeconds?: InputMaybe<Scalars["Int"]["input"]>;
};

export type UpdateSessionInput = {
  readonly sessionId: Scalars["ID"]["input"];
  /** Signs a guest in, once. */
  readonly customerId?: InputMaybe<Scalars["ID"]["input"]>;
  /** Refuses the change as SessionIdConflict if the session is a customer's. */
  readonly asGuest?: InputMaybe<Scalars["Boolean"]["input"]>;
  readonly pageContext?: InputMaybe<Scalars["AWSJSON"]["input"]>;
  /** An object whose keys replace those in the session's state. A null removes its key. */
  readonly state?: InputMaybe<Scalars["AWSJSON"]["input"]>;
};

export type ToolCallInput = {
  readonly id: Scalars["ID"]["input"];
  readonly name: Scalars["String"]["input"];
  readonly arguments: Scalars["String"]["input"];
};

export type AttachmentInput = {
  readonly id: Scalars["ID"]["input"];
  /** In lower case and without parameters, such as image/png. */
  readonly mediaType: Scalars["String"]["input"];
  readonly name?: InputMaybe<Scalars["String"]["input"]>;
  readonly size: Scalars["Int"]["input"];
  readonly notKept?: InputMaybe<NotKept>;
};

/** As `Usage`. A count that is left out is 0. */
export type UsageInput = {
  readonly model?: InputMaybe<Scalars["String"]["input"]>;
  readonly inputTokens?: InputMaybe<Scalars["Int"]["input"]>;
  readonly outputTokens?: InputMaybe<Scalars["Int"]["input"]>;
  readonly cacheReadTokens?: InputMaybe<Scalars["Int"]["input"]>;
  readonly cacheWriteTokens?: InputMaybe<Scalars["Int"]["input"]>;
};

export type FileInput = {
  /** The SHA-256 of its bytes, in lower-case hex. */
  readonly id: Scalars["ID"]["input"];
  readonly size: Scalars["Int"]["input"];
};

export type FileRefInput = {
  readonly responseId: Scalars["ID"]["input"];
  readonly id: Scalars["ID"]["input"];
};

/** `customerId`, `asGuest` and `begunAt` are those of the turn, and refuse the files as they would refuse it. */
export type StoreAttachmentsInput = {
  readonly sessionId: Scalars["ID"]["input"];
  readonly customerId?: InputMaybe<Scalars["ID"]["input"]>;
  readonly asGuest?: InputMaybe<Scalars["Boolean"]["input"]>;
  readonly begunAt?: InputMaybe<Scalars["AWSDateTime"]["input"]>;
  /** Of the turn that will name the files. No other turn can. */
  readonly responseId: Scalars["ID"]["input"];
  readonly files: ReadonlyArray<FileInput>;
};

/** The high mark. Once an exchange ends at either size, the summary steps forward and leaves a quarter of it. */
export type StableWindowInput = {
  readonly maxTurns?: InputMaybe<Scalars["Int"]["input"]>;
  readonly maxTokens?: InputMaybe<Scalars["Int"]["input"]>;
};

export type AppendTurnInput = {
  readonly sessionId: Scalars["ID"]["input"];
  /** Refuses the turn as SessionIdConflict unless the session is this customer's. */
  readonly customerId?: InputMaybe<Scalars["ID"]["input"]>;
  /** Refuses the turn as SessionIdConflict if the session was a customer's at `begunAt`. */
  readonly asGuest?: InputMaybe<Scalars["Boolean"]["input"]>;
  /** Refuses the turn as SessionExpired if the id has passed to a session with another `createdAt`. */
  readonly sessionCreatedAt?: InputMaybe<Scalars["AWSDateTime"]["input"]>;
  /** The idempotency key: one per turn. */
  readonly responseId: Scalars["ID"]["input"];
  readonly role: Role;
  readonly content?: InputMaybe<Scalars["String"]["input"]>;
  /** Store them first, with `storeAttachments`, or give them as UPLOADING. */
  readonly attachments?: InputMaybe<ReadonlyArray<AttachmentInput>>;
  readonly toolCalls?: InputMaybe<ReadonlyArray<ToolCallInput>>;
  readonly toolCallId?: InputMaybe<Scalars["ID"]["input"]>;
  readonly isError?: InputMaybe<Scalars["Boolean"]["input"]>;
  readonly author?: InputMaybe<Scalars["String"]["input"]>;
  readonly metadata?: InputMaybe<Scalars["AWSJSON"]["input"]>;
  readonly native?: InputMaybe<Scalars["AWSJSON"]["input"]>;
  readonly opening?: InputMaybe<Scalars["ID"]["input"]>;
  /** The message that it answers. If that has lost the floor, an ASSISTANT turn or an approval is Overtaken. */
  readonly replyTo?: InputMaybe<Scalars["ID"]["input"]>;
  /** A final reply that differs from the stored one in this alone is a duplicate, and gives the stored turn. */
  readonly answerId?: InputMaybe<Scalars["ID"]["input"]>;
  readonly pausedCalls?: InputMaybe<ReadonlyArray<Scalars["ID"]["input"]>>;
  readonly approval?: InputMaybe<Scalars["Boolean"]["input"]>;
  readonly refusedFiles?: InputMaybe<ReadonlyArray<Scalars["ID"]["input"]>>;
  readonly withheld?: InputMaybe<Scalars["Boolean"]["input"]>;
  readonly partial?: InputMaybe<Scalars["Boolean"]["input"]>;
  readonly blocked?: InputMaybe<Scalars["Boolean"]["input"]>;
  readonly superseded?: InputMaybe<Scalars["Boolean"]["input"]>;
  /** A turn that differs from the stored one only in this or in `traceId` is a duplicate. */
  readonly usage?: InputMaybe<UsageInput>;
  readonly traceId?: InputMaybe<Scalars["ID"]["input"]>;
  /** Replaces the session's. */
  readonly pageContext?: InputMaybe<Scalars["AWSJSON"]["input"]>;
  /** Only for late and imported turns. */
  readonly createdAt?: InputMaybe<Scalars["AWSDateTime"]["input"]>;
  /**
   * For a reply, the `createdAt` of the message that it answers; by default the turn's own time.
   * A clear since then refuses the turn, and a guest's sign-in since then does not.
   */
  readonly begunAt?: InputMaybe<Scalars["AWSDateTime"]["input"]>;
  /**
   * The response id of the turn before this one in its answer. If that has another `answerId`, this one is
   * ResponseIdConflict; if it is not stored, Unavailable. So several turns can share a request.
   */
  readonly follows?: InputMaybe<Scalars["ID"]["input"]>;
  /** For a record of what the bot has already done or shown, which is not refused as HandedOff. */
  readonly evenIfHandedOff?: InputMaybe<Scalars["Boolean"]["input"]>;
  /** The same for Overtaken. Give it with a call only if the tool has run. */
  readonly evenIfOvertaken?: InputMaybe<Scalars["Boolean"]["input"]>;
  /**
   * The customer has seen its text, which is then never `withheld`. By default, true of a turn that has
   * neither `replyTo` nor calls.
   */
  readonly shown?: InputMaybe<Scalars["Boolean"]["input"]>;
  /** For a USER turn that the caller is about to answer. The same message again does not take the floor back. */
  readonly takesFloor?: InputMaybe<Scalars["Boolean"]["input"]>;
  /** From now on the session's summary moves only in steps, so that prompts share their beginning. */
  readonly stableWindow?: InputMaybe<StableWindowInput>;
};

export type RestoreNoteInput = {
  readonly sessionId: Scalars["ID"]["input"];
  readonly noteId: Scalars["ID"]["input"];
  /** Null for a note that was redacted. */
  readonly text?: InputMaybe<Scalars["String"]["input"]>;
  readonly authorId: Scalars["ID"]["input"];
  readonly authorName: Scalars["String"]["input"];
  readonly createdAt: Scalars["AWSDateTime"]["input"];
};

export type ReplyInput = {
  readonly sessionId: Scalars["ID"]["input"];
  readonly responseId: Scalars["ID"]["input"];
  /** May be left out if there are attachments. */
  readonly content?: InputMaybe<Scalars["String"]["input"]>;
  readonly attachments?: InputMaybe<ReadonlyArray<AttachmentInput>>;
};

export type PutSummaryInput = {
  readonly sessionId: Scalars["ID"]["input"];
  readonly text: Scalars["String"]["input"];
  readonly throughTurnId: Scalars["ID"]["input"];
};

export type NewFileInput = {
  /** The SHA-256 of its bytes, in lower-case hex. */
  readonly id: Scalars["ID"]["input"];
  readonly size: Scalars["Int"]["input"];
  readonly mediaType?: InputMaybe<Scalars["String"]["input"]>;
  readonly name?: InputMaybe<Scalars["String"]["input"]>;
  /** Its first 128 KB in base64. Those of an image or a PDF overrule `mediaType`. */
  readonly head?: InputMaybe<Scalars["String"]["input"]>;
};

/** The bytes that belong wherever `reply` has an object whose `$file` is this `key`. */
export type ReplyFileInput = {
  /** Make it random, so that nothing a model wrote can pass for a file's place. */
  readonly key: Scalars["ID"]["input"];
  /** In base64. */
  readonly data: Scalars["String"]["input"];
};

export type BeginExchangeInput = {
  /** The session is started if it is missing. */
  readonly sessionId: Scalars["ID"]["input"];
  /** Without one, the chat is a guest's. With one, a guest's session becomes this customer's. */
  readonly customerId?: InputMaybe<Scalars["ID"]["input"]>;
  /** This and `ttlSeconds` apply if the session has to be started. */
  readonly tier?: InputMaybe<Tier>;
  readonly ttlSeconds?: InputMaybe<Scalars["Int"]["input"]>;
  /** STABLE by default, or SLIDING if `maxTurns` or `maxTokens` is given. */
  readonly window?: InputMaybe<WindowKind>;
  /** The most that a sliding window holds, or the size at which a stable one steps. */
  readonly maxTurns?: InputMaybe<Scalars["Int"]["input"]>;
  readonly maxTokens?: InputMaybe<Scalars["Int"]["input"]>;
  /** The same each time that this message is delivered, and different for every other in the session. */
  readonly messageId: Scalars["ID"]["input"];
  /** May be left out if there are attachments. */
  readonly text?: InputMaybe<Scalars["String"]["input"]>;
  readonly attachments?: InputMaybe<ReadonlyArray<NewFileInput>>;
  /** Replaces the session's. */
  readonly pageContext?: InputMaybe<Scalars["AWSJSON"]["input"]>;
  readonly metadata?: InputMaybe<Scalars["AWSJSON"]["input"]>;
  /** How old a tool's run or an upload may grow before this message stops waiting for it: at most 15000, the default. */
  readonly waitMs?: InputMaybe<Scalars["Int"]["input"]>;
  /** CONVERSE, ANTHROPIC, OPENAI or RESPONSES. It is no enum, so that any other is InvalidInput. */
  readonly format: Scalars["String"]["input"];
  /** What the format's prompt takes, such as `system` and `modelId`, as a JSON object. */
  readonly options?: InputMaybe<Scalars["String"]["input"]>;
  /** From the result whose `uploads` have just been made. */
  readonly exchange?: InputMaybe<Scalars["String"]["input"]>;
};

export type SaveReplyInput = {
  /** From the latest result. */
  readonly exchange: Scalars["String"]["input"];
  /** As JSON: a string, a provider's response or message, a tool's result, or a list of these. */
  readonly reply?: InputMaybe<Scalars["String"]["input"]>;
  readonly files?: InputMaybe<ReadonlyArray<ReplyFileInput>>;
  /** Stored on the reply's last turn. */
  readonly metadata?: InputMaybe<Scalars["AWSJSON"]["input"]>;
  /** The customer has seen the text already, so it is stored even if they wrote again or a person took over. */
  readonly shown?: InputMaybe<Scalars["Boolean"]["input"]>;
  /** The reply was cut off. It counts as shown, and the message still needs its answer. */
  readonly partial?: InputMaybe<Scalars["Boolean"]["input"]>;
  /** The answer has failed. Its open calls are closed as unknown, so that no other message waits for them. */
  readonly failed?: InputMaybe<Scalars["Boolean"]["input"]>;
  /** With `failed`, the provider's HTTP status. After a 400 or a 413, later prompts only name this one's new files. */
  readonly failedStatus?: InputMaybe<Scalars["Int"]["input"]>;
  /** Of the caller's active trace. By default, that of this request in X-Ray. */
  readonly traceId?: InputMaybe<Scalars["ID"]["input"]>;
  /** Replaces the exchange's options. */
  readonly options?: InputMaybe<Scalars["String"]["input"]>;
};

export type Query = {
  /** `customerId` or `asGuest` refuses another customer's session as SessionIdConflict. */
  readonly session: Maybe<Session>;
  /**
   * The summary and turns for a prompt. With no `window`, it is the session's own, or SLIDING if `maxTurns`
   * or `maxTokens` is given. With `customerId`, another customer's session is SessionIdConflict.
   */
  readonly context: Maybe<Context>;
  /**
   * `after` is a position in the conversation, not a sync cursor: a late turn can land behind it.
   * `customerId` or `asGuest` refuses another customer's session as SessionIdConflict.
   */
  readonly turns: Maybe<TurnPage>;
  /**
   * The turns that best match `query`, by its words and ids, in at most `maxTokens`.
   * `customerId` or `asGuest` refuses another customer's session as SessionIdConflict.
   */
  readonly searchTurns: Maybe<TurnSearch>;
  /**
   * A short-lived URL for each of up to 100 files. One that its turn does not hold, or no longer does, is left out.
   * `customerId` or `asGuest` refuses another customer's session as SessionIdConflict.
   */
  readonly attachmentUrls: Maybe<ReadonlyArray<Download>>;
  /** Null if it is not stored. */
  readonly turn: Maybe<Turn>;
  /** An earlier summary, as a context once held it. Null if it is not stored. */
  readonly summary: Maybe<Summary>;
  /**
   * Live sessions that started at or after `since` and before `until`, newest first. `flagged` keeps those with a
   * flag that has not been reviewed. Give a token with the arguments that it came from.
   */
  readonly sessions: Maybe<ListedSessionPage>;
  /**
   * The latest answers, up to 100, that had a thumbs-down when a rewind removed them, oldest first. Each keeps its
   * `id`, text and annotations, and is `superseded`. Its `responseId` may name a new turn by now.
   */
  readonly replacedAnswers: Maybe<ReadonlyArray<Turn>>;
  /** Live sessions, the most recently active first. */
  readonly customerSessions: Maybe<SessionPage>;
  /** The `context` of the customer's most recently active session that has turns, or else of the newest. Null if none is live. */
  readonly resume: Maybe<Context>;
  /**
   * Open handoffs, in the order that they should be served. CLOSED is for supervisors, and gives what
   * `closedHandoffs` does.
   */
  readonly handoffs: Maybe<HandoffPage>;
  /**
   * Every closed handoff of the live sessions, or of one, newest first. `since` is the earliest close to give, and
   * `until` the first to leave out. A page can be short, or empty, and still have a `nextToken`.
   */
  readonly closedHandoffs: Maybe<HandoffPage>;
  /**
   * What is new for a customer since the cursor `after`, or from the start. Following the cursor misses no turn.
   * `customerId` or `asGuest` refuses another customer's session as SessionIdConflict.
   */
  readonly updates: Maybe<Updates>;
  /**
   * A token for `updates`, `onChange` and `attachmentUrls` of this session. It lasts an hour, or until the session is
   * erased, expires or is signed in to. It needs `customerChat`.
   * `customerId` or `asGuest` refuses another customer's session as SessionIdConflict.
   */
  readonly customerToken: Maybe<CustomerToken>;
  /** Oldest first. */
  readonly notes: Maybe<ReadonlyArray<Note>>;
  /** Those with a heartbeat in the last two minutes, available or away. */
  readonly agents: Maybe<ReadonlyArray<Agent>>;
  readonly exportCustomer: Maybe<ExportPage>;
  readonly exportSession: Maybe<ExportPage>;
  /** Null if there is none with this id. */
  readonly erasure: Maybe<Erasure>;
  readonly erasures: Maybe<ReadonlyArray<Erasure>>;
  /** The requests that named this session. One that named its customer is in `erasures`. */
  readonly sessionErasures: Maybe<ReadonlyArray<Erasure>>;
};

export type QuerySessionArgs = {
  sessionId: Scalars["ID"]["input"];
  customerId?: InputMaybe<Scalars["ID"]["input"]>;
  asGuest?: InputMaybe<Scalars["Boolean"]["input"]>;
};

export type QueryContextArgs = {
  sessionId: Scalars["ID"]["input"];
  customerId?: InputMaybe<Scalars["ID"]["input"]>;
  maxTurns?: InputMaybe<Scalars["Int"]["input"]>;
  maxTokens?: InputMaybe<Scalars["Int"]["input"]>;
  consistent?: InputMaybe<Scalars["Boolean"]["input"]>;
  window?: InputMaybe<WindowKind>;
};

export type QueryTurnsArgs = {
  sessionId: Scalars["ID"]["input"];
  customerId?: InputMaybe<Scalars["ID"]["input"]>;
  asGuest?: InputMaybe<Scalars["Boolean"]["input"]>;
  after?: InputMaybe<Scalars["ID"]["input"]>;
  role?: InputMaybe<Role>;
  newestFirst?: InputMaybe<Scalars["Boolean"]["input"]>;
  consistent?: InputMaybe<Scalars["Boolean"]["input"]>;
  limit?: InputMaybe<Scalars["Int"]["input"]>;
  nextToken?: InputMaybe<Scalars["String"]["input"]>;
};

export type QuerySearchTurnsArgs = {
  sessionId: Scalars["ID"]["input"];
  query: Scalars["String"]["input"];
  maxTokens?: InputMaybe<Scalars["Int"]["input"]>;
  customerId?: InputMaybe<Scalars["ID"]["input"]>;
  asGuest?: InputMaybe<Scalars["Boolean"]["input"]>;
};

export type QueryAttachmentUrlsArgs = {
  sessionId: Scalars["ID"]["input"];
  files: ReadonlyArray<FileRefInput>;
  customerId?: InputMaybe<Scalars["ID"]["input"]>;
  asGuest?: InputMaybe<Scalars["Boolean"]["input"]>;
};

export type QueryTurnArgs = {
  sessionId: Scalars["ID"]["input"];
  responseId: Scalars["ID"]["input"];
};

export type QuerySummaryArgs = {
  sessionId: Scalars["ID"]["input"];
  throughTurnId: Scalars["ID"]["input"];
};

export type QuerySessionsArgs = {
  since?: InputMaybe<Scalars["AWSDateTime"]["input"]>;
  until?: InputMaybe<Scalars["AWSDateTime"]["input"]>;
  flagged?: InputMaybe<Scalars["Boolean"]["input"]>;
  limit?: InputMaybe<Scalars["Int"]["input"]>;
  nextToken?: InputMaybe<Scalars["String"]["input"]>;
};

export type QueryReplacedAnswersArgs = {
  sessionId: Scalars["ID"]["input"];
};

export type QueryCustomerSessionsArgs = {
  customerId: Scalars["ID"]["input"];
  limit?: InputMaybe<Scalars["Int"]["input"]>;
  nextToken?: InputMaybe<Scalars["String"]["input"]>;
};

export type QueryResumeArgs = {
  customerId: Scalars["ID"]["input"];
  maxTurns?: InputMaybe<Scalars["Int"]["input"]>;
  maxTokens?: InputMaybe<Scalars["Int"]["input"]>;
  window?: InputMaybe<WindowKind>;
};

export type QueryHandoffsArgs = {
  status?: InputMaybe<HandoffStatus>;
  limit?: InputMaybe<Scalars["Int"]["input"]>;
  nextToken?: InputMaybe<Scalars["String"]["input"]>;
};

export type QueryClosedHandoffsArgs = {
  sessionId?: InputMaybe<Scalars["ID"]["input"]>;
  since?: InputMaybe<Scalars["AWSDateTime"]["input"]>;
  until?: InputMaybe<Scalars["AWSDateTime"]["input"]>;
  limit?: InputMaybe<Scalars["Int"]["input"]>;
  nextToken?: InputMaybe<Scalars["String"]["input"]>;
};

export type QueryUpdatesArgs = {
  sessionId: Scalars["ID"]["input"];
  after?: InputMaybe<Scalars["String"]["input"]>;
  customerId?: InputMaybe<Scalars["ID"]["input"]>;
  asGuest?: InputMaybe<Scalars["Boolean"]["input"]>;
};

export type QueryCustomerTokenArgs = {
  sessionId: Scalars["ID"]["input"];
  customerId?: InputMaybe<Scalars["ID"]["input"]>;
  asGuest?: InputMaybe<Scalars["Boolean"]["input"]>;
};

export type QueryNotesArgs = {
  sessionId: Scalars["ID"]["input"];
};

export type QueryExportCustomerArgs = {
  customerId: Scalars["ID"]["input"];
  nextToken?: InputMaybe<Scalars["String"]["input"]>;
};

export type QueryExportSessionArgs = {
  sessionId: Scalars["ID"]["input"];
  nextToken?: InputMaybe<Scalars["String"]["input"]>;
};

export type QueryErasureArgs = {
  erasureId: Scalars["ID"]["input"];
};

export type QueryErasuresArgs = {
  customerId: Scalars["ID"]["input"];
};

export type QuerySessionErasuresArgs = {
  sessionId: Scalars["ID"]["input"];
};

export type Mutation = {
  readonly startSession: Maybe<Session>;
  readonly updateSession: Maybe<Session>;
  /**
   * Saves a customer's message, waits for a tool or an upload that is under way, and gives the request for the model
   * if the message is this caller's to answer. It survives an outage of the table. The same call again is safe.
   */
  readonly beginExchange: Maybe<BegunExchange>;
  /**
   * Saves a model's reply or a tool's result, and gives the next request. Save a call before its tool runs. After an
   * error with `errorInfo.lost`, send and run nothing more. The same call again is safe.
   */
  readonly saveReply: Maybe<SavedReply>;
  /** Stores a turn exactly once, however often it is sent. The call must select `sessionId`. */
  readonly appendTurn: Maybe<TurnEvent>;
  /**
   * Moves uploaded files into place, and gives an upload for each that is still missing. Make those and call it
   * again: once it gives none, append the turn. A person must hold the claim.
   */
  readonly storeAttachments: Maybe<ReadonlyArray<Upload>>;
  /**
   * The `context` query as a mutation field, which writes and publishes nothing. Mutation fields run
   * in order, so one request can append a turn and then load the context that includes it.
   */
  readonly loadContext: Maybe<Context>;
  /**
   * Takes an object whose keys replace those in the turn's annotations. A null removes its key, and a null in place of
   * the object removes them all. The key `vote`, as "up" or "down", is a vote.
   */
  readonly annotateTurn: Maybe<TurnEvent>;
  /** Replaces each of these that is given, on a stored turn. */
  readonly markTurn: Maybe<TurnEvent>;
  /** Keeps turns that a guardrail stopped out of later contexts and summaries. People still see them. */
  readonly blockTurns: Maybe<Session>;
  /**
   * Removes a turn and all after it, and frees the floor. With `fromTurnId`, the same call again removes nothing
   * more. `fromResponseId` is for a message that is not stored, and may be queued: should it arrive, the rewind
   * reaches back to its time.
   */
  readonly rewindSession: Maybe<TurnEvent>;
  /** Stores the caller's own summary. */
  readonly putSummary: Maybe<Summary>;
  /** Summarises now, not when due. Null if the session is too short. */
  readonly summarizeSession: Maybe<Summary>;
  /** Empties the conversation and keeps the session. */
  readonly clearSession: Maybe<Session>;
  /** If a handoff is already open, returns that one, with the higher of the two priorities. */
  readonly requestHandoff: Maybe<Handoff>;
  readonly claimHandoff: Maybe<Handoff>;
  /** For the claim's holder. */
  readonly reply: Maybe<TurnEvent>;
  /** For the claim's holder and supervisors. The orchestrator may only give ABANDONED. */
  readonly releaseHandoff: Maybe<Handoff>;
  /** Gives a handoff to an available agent. For the claim's holder and supervisors. */
  readonly transferHandoff: Maybe<Handoff>;
  /**
   * The customer's 1 to 5 for a handoff that a person closed, with a comment of up to 1,000 characters. The same again
   * succeeds, and any other is a HandoffConflict. `customerId` or `asGuest` refuses another customer's session.
   */
  readonly rateHandoff: Maybe<Handoff>;
  /** For the stack's own schedule: closes a handoff as TIMED_OUT or EXPIRED, or requeues it for a holder who is gone. */
  readonly closeOverdueHandoff: Maybe<Handoff>;
  /** For the consumer of the table's stream: signals `onChange`, and writes nothing. */
  readonly publishChange: Maybe<Change>;
  /** The caller's heartbeat. Send one every 30 seconds. Two minutes without one or a reply requeue the caller's claims. */
  readonly setPresence: Maybe<Agent>;
  /** For anyone who may read the session. The same call again is safe. The call must select `sessionId`. */
  readonly addNote: Maybe<Note>;
  /** For an import: puts an exported note back, under its author's name. The same call again is safe. */
  readonly restoreNote: Maybe<Note>;
  /**
   * Takes a session off the flagged list, until its next flag. With the `flaggedAt` of the newest flag that the
   * caller has seen, later ones stay open.
   */
  readonly markReviewed: Maybe<ListedSession>;
  readonly redactNote: Maybe<Note>;
  /** Removes a turn's content, from the turn and from every summary. It also takes the id of a replaced answer. */
  readonly redactTurn: Maybe<TurnEvent>;
  /** Removes parts of a session's own text. Each is null afterwards. */
  readonly redactSession: Maybe<Session>;
  readonly eraseCustomer: Maybe<Erasure>;
  readonly eraseSession: Maybe<Erasure>;
};

export type MutationStartSessionArgs = {
  input: StartSessionInput;
};

export type MutationUpdateSessionArgs = {
  input: UpdateSessionInput;
};

export type MutationBeginExchangeArgs = {
  input: BeginExchangeInput;
};

export type MutationSaveReplyArgs = {
  input: SaveReplyInput;
};

export type MutationAppendTurnArgs = {
  input: AppendTurnInput;
};

export type MutationStoreAttachmentsArgs = {
  input: StoreAttachmentsInput;
};

export type MutationLoadContextArgs = {
  sessionId: Scalars["ID"]["input"];
  customerId?: InputMaybe<Scalars["ID"]["input"]>;
  maxTurns?: InputMaybe<Scalars["Int"]["input"]>;
  maxTokens?: InputMaybe<Scalars["Int"]["input"]>;
  consistent?: InputMaybe<Scalars["Boolean"]["input"]>;
  window?: InputMaybe<WindowKind>;
};

export type MutationAnnotateTurnArgs = {
  sessionId: Scalars["ID"]["input"];
  responseId: Scalars["ID"]["input"];
  annotations?: InputMaybe<Scalars["AWSJSON"]["input"]>;
};

export type MutationMarkTurnArgs = {
  sessionId: Scalars["ID"]["input"];
  responseId: Scalars["ID"]["input"];
  pausedCalls?: InputMaybe<ReadonlyArray<Scalars["ID"]["input"]>>;
  refusedFiles?: InputMaybe<ReadonlyArray<Scalars["ID"]["input"]>>;
  usage?: InputMaybe<UsageInput>;
};

export type MutationBlockTurnsArgs = {
  sessionId: Scalars["ID"]["input"];
  responseIds: ReadonlyArray<Scalars["ID"]["input"]>;
};

export type MutationRewindSessionArgs = {
  sessionId: Scalars["ID"]["input"];
  fromTurnId?: InputMaybe<Scalars["ID"]["input"]>;
  fromResponseId?: InputMaybe<Scalars["ID"]["input"]>;
};

export type MutationPutSummaryArgs = {
  input: PutSummaryInput;
};

export type MutationSummarizeSessionArgs = {
  sessionId: Scalars["ID"]["input"];
};

export type MutationClearSessionArgs = {
  sessionId: Scalars["ID"]["input"];
};

export type MutationRequestHandoffArgs = {
  sessionId: Scalars["ID"]["input"];
  reason: Scalars["String"]["input"];
  priority?: InputMaybe<Scalars["Int"]["input"]>;
};

export type MutationClaimHandoffArgs = {
  sessionId: Scalars["ID"]["input"];
};

export type MutationReplyArgs = {
  input: ReplyInput;
};

export type MutationReleaseHandoffArgs = {
  sessionId: Scalars["ID"]["input"];
  handoffId: Scalars["ID"]["input"];
  outcome: HandoffOutcome;
};

export type MutationTransferHandoffArgs = {
  sessionId: Scalars["ID"]["input"];
  handoffId: Scalars["ID"]["input"];
  agentId: Scalars["ID"]["input"];
};

export type MutationRateHandoffArgs = {
  sessionId: Scalars["ID"]["input"];
  handoffId: Scalars["ID"]["input"];
  rating: Scalars["Int"]["input"];
  comment?: InputMaybe<Scalars["String"]["input"]>;
  customerId?: InputMaybe<Scalars["ID"]["input"]>;
  asGuest?: InputMaybe<Scalars["Boolean"]["input"]>;
};

export type MutationCloseOverdueHandoffArgs = {
  sessionId: Scalars["ID"]["input"];
  handoffId: Scalars["ID"]["input"];
};

export type MutationPublishChangeArgs = {
  sessionId: Scalars["ID"]["input"];
};

export type MutationSetPresenceArgs = {
  available: Scalars["Boolean"]["input"];
};

export type MutationAddNoteArgs = {
  sessionId: Scalars["ID"]["input"];
  noteId: Scalars["ID"]["input"];
  text: Scalars["String"]["input"];
};

export type MutationRestoreNoteArgs = {
  input: RestoreNoteInput;
};

export type MutationMarkReviewedArgs = {
  sessionId: Scalars["ID"]["input"];
  flaggedAt?: InputMaybe<Scalars["AWSDateTime"]["input"]>;
};

export type MutationRedactNoteArgs = {
  sessionId: Scalars["ID"]["input"];
  noteId: Scalars["ID"]["input"];
};

export type MutationRedactTurnArgs = {
  sessionId: Scalars["ID"]["input"];
  turnId: Scalars["ID"]["input"];
};

export type MutationRedactSessionArgs = {
  sessionId: Scalars["ID"]["input"];
  parts: ReadonlyArray<SessionPart>;
};

export type MutationEraseCustomerArgs = {
  customerId: Scalars["ID"]["input"];
};

export type MutationEraseSessionArgs = {
  sessionId: Scalars["ID"]["input"];
};

/** Events are hints: they can be lost, repeated, reordered or partial. */
export type Subscription = {
  readonly onTurn: Maybe<TurnEvent>;
  /** For a customer's token: call `updates` after each. Away from the home Region it is refused, so poll there. */
  readonly onChange: Maybe<Change>;
  readonly onNote: Maybe<Note>;
  /** Without `sessionId`, every session's handoffs. */
  readonly onHandoff: Maybe<Handoff>;
};

/** Events are hints: they can be lost, repeated, reordered or partial. */
export type SubscriptionOnTurnArgs = {
  sessionId: Scalars["ID"]["input"];
};

/** Events are hints: they can be lost, repeated, reordered or partial. */
export type SubscriptionOnChangeArgs = {
  sessionId: Scalars["ID"]["input"];
};

/** Events are hints: they can be lost, repeated, reordered or partial. */
export type SubscriptionOnNoteArgs = {
  sessionId: Scalars["ID"]["input"];
};

/** Events are hints: they can be lost, repeated, reordered or partial. */
export type SubscriptionOnHandoffArgs = {
  sessionId?: InputMaybe<Scalars["ID"]["input"]>;
};

import { randomUUID } from "node:crypto";
import type * as Api from "../model/api.js";
import type { ResultOf } from "../model/documents.js";
import type { IamField } from "../model/operations.js";
import { realtimeUrl, subscribe } from "./api/realtime.js";
import { Transport } from "./api/transport.js";
import type { InputOf, TurnResult } from "./api/wire.js";
import { checkFiles, type NewFile } from "./attachments/files.js";
import { AttachmentStore, type FileOwner, type FileTarget } from "./attachments/index.js";
import { checkJson, checkNamed } from "./checks.js";
import type { CallOptions, MemoryClientOptions } from "./options.js";
import { type Redact, redacted } from "./redact.js";

/** The iterator follows `nextToken`, so `limit` is the size of a page. */
type ListArgs<Args> = Omit<Args, "nextToken">;
type List<Item> = AsyncGenerator<Item, void>;

type ListField = { [Field in IamField]: ResultOf<Field> extends Page<unknown> ? Field : never }[IamField];
type ItemOf<Field extends ListField> = ResultOf<Field>["items"][number];

interface Page<Item> {
  readonly items: readonly Item[];
  readonly nextToken: string | null;
}

/** All that a browser needs to read one session. It holds nothing that the session's customer may not see. */
export interface CustomerAccess extends Api.CustomerToken {
  readonly sessionId: string;
  readonly graphqlUrl: string;
  readonly realtimeUrl: string;
}

/** A method for each field of schema.graphql that an IAM caller can use. The schema describes them. */
export class Operations {
  protected readonly transport: Transport;
  protected readonly files: AttachmentStore;
  private readonly redact?: Redact;

  constructor(options: MemoryClientOptions) {
    this.transport = new Transport(options);
    this.files = new AttachmentStore(this.transport, options);
    this.redact = options.redact;
  }

  /** The id is made here if there is none, so that a retry cannot start a second session. */
  async startSession(input: Api.StartSessionInput = {}, options?: CallOptions): Promise<Api.Session> {
    checkNamed("startSession", input);
    return this.call("startSession", { ...input, sessionId: input.sessionId ?? randomUUID() }, options);
  }

  updateSession(input: Api.UpdateSessionInput, options?: CallOptions): Promise<Api.Session> {
    return this.call("updateSession", input, options);
  }

  session(args: Api.QuerySessionArgs, options?: CallOptions): Promise<Api.Session> {
    return this.call("session", args, options);
  }

  customerSessions(
    args: ListArgs<Api.QueryCustomerSessionsArgs>,
    options?: CallOptions,
  ): List<Api.SessionRef> {
    return this.list("customerSessions", args, options);
  }

  clearSession(args: Api.MutationClearSessionArgs, options?: CallOptions): Promise<Api.Session> {
    return this.call("clearSession", args, options);
  }

  /** Fails in an outage. A chat's `begin` and `save` queue the turn instead. */
  appendTurn(input: Api.AppendTurnInput, options?: CallOptions): Promise<TurnResult> {
    return this.call("appendTurn", input, options) as Promise<TurnResult>;
  }

  storeAttachments(input: Api.StoreAttachmentsInput, options?: CallOptions): Promise<Api.Upload[]> {
    return this.call("storeAttachments", input, options) as Promise<Api.Upload[]>;
  }

  attachmentUrls(args: Api.QueryAttachmentUrlsArgs, options?: CallOptions): Promise<Api.Download[]> {
    return this.call("attachmentUrls", args, options) as Promise<Api.Download[]>;
  }

  /** All of `storeAttachments` and its uploads. Gives the `attachments` for `appendTurn`, and fails in an outage. */
  async uploadFiles(
    { attachments, ...target }: FileTarget & { readonly attachments: readonly NewFile[] },
    options?: CallOptions,
  ): Promise<Api.Attachment[]> {
    return this.files.storeOrFail(target, checkFiles(attachments), options);
  }

  /** The bytes of each file, in order, or undefined for one that its turn does not hold. Fails in an outage. */
  downloadFiles(
    { files, ...owner }: FileOwner & { readonly files: readonly Api.FileRefInput[] },
    options?: CallOptions,
  ): Promise<(Uint8Array | undefined)[]> {
    return this.files.download(owner, files, options);
  }

  turn(args: Api.QueryTurnArgs, options?: CallOptions): Promise<Api.Turn | null> {
    return this.call("turn", args, options);
  }

  turns(args: ListArgs<Api.QueryTurnsArgs>, options?: CallOptions): List<Api.Turn> {
    return this.list("turns", args, options);
  }

  searchTurns(args: Api.QuerySearchTurnsArgs, options?: CallOptions): Promise<Api.TurnSearch> {
    return this.call("searchTurns", args, options);
  }

  context(args: Api.QueryContextArgs, options?: CallOptions): Promise<Api.Context> {
    return this.call("context", args, options);
  }

  loadContext(args: Api.MutationLoadContextArgs, options?: CallOptions): Promise<Api.Context> {
    return this.call("loadContext", args, options);
  }

  resume(args: Api.QueryResumeArgs, options?: CallOptions): Promise<Api.Context | null> {
    return this.call("resume", args, options);
  }

  summary(args: Api.QuerySummaryArgs, options?: CallOptions): Promise<Api.Summary | null> {
    return this.call("summary", args, options);
  }

  annotateTurn(args: Api.MutationAnnotateTurnArgs, options?: CallOptions): Promise<TurnResult> {
    return this.call("annotateTurn", args, options) as Promise<TurnResult>;
  }

  markTurn(args: Api.MutationMarkTurnArgs, options?: CallOptions): Promise<TurnResult> {
    return this.call("markTurn", args, options) as Promise<TurnResult>;
  }

  blockTurns(args: Api.MutationBlockTurnsArgs, options?: CallOptions): Promise<Api.Session> {
    return this.call("blockTurns", args, options);
  }

  rewindSession(args: Api.MutationRewindSessionArgs, options?: CallOptions): Promise<Api.TurnEvent> {
    return this.call("rewindSession", args, options);
  }

  putSummary(input: Api.PutSummaryInput, options?: CallOptions): Promise<Api.Summary> {
    return this.call("putSummary", input, options);
  }

  summarizeSession(
    args: Api.MutationSummarizeSessionArgs,
    options?: CallOptions,
  ): Promise<Api.Summary | null> {
    return this.call("summarizeSession", args, options);
  }

  requestHandoff(args: Api.MutationRequestHandoffArgs, options?: CallOptions): Promise<Api.Handoff> {
    return this.call("requestHandoff", args, options);
  }

  releaseHandoff(args: Api.MutationReleaseHandoffArgs, options?: CallOptions): Promise<Api.Handoff> {
    return this.call("releaseHandoff", args, options);
  }

  handoffs(args: ListArgs<Api.QueryHandoffsArgs> = {}, options?: CallOptions): List<Api.Handoff> {
    return this.list("handoffs", args, options);
  }

  updates(args: Api.QueryUpdatesArgs, options?: CallOptions): Promise<Api.Updates> {
    return this.call("updates", args, options);
  }

  async customerToken(args: Api.QueryCustomerTokenArgs, options?: CallOptions): Promise<CustomerAccess> {
    const token = await this.call("customerToken", args, options);
    const { graphqlUrl } = this.transport.outputs;
    return { ...token, sessionId: args.sessionId, graphqlUrl, realtimeUrl: realtimeUrl(graphqlUrl) };
  }

  redactNote(args: Api.MutationRedactNoteArgs, options?: CallOptions): Promise<Api.Note> {
    return this.call("redactNote", args, options);
  }

  redactTurn(args: Api.MutationRedactTurnArgs, options?: CallOptions): Promise<Api.TurnEvent> {
    return this.call("redactTurn", args, options);
  }

  redactSession(args: Api.MutationRedactSessionArgs, options?: CallOptions): Promise<Api.Session> {
    return this.call("redactSession", args, options);
  }

  /** A long session comes in several parts. */
  exportCustomer(
    args: ListArgs<Api.QueryExportCustomerArgs>,
    options?: CallOptions,
  ): List<Api.SessionExport> {
    return this.list("exportCustomer", args, options);
  }

  /** A long session comes in several parts. */
  exportSession(args: ListArgs<Api.QueryExportSessionArgs>, options?: CallOptions): List<Api.SessionExport> {
    return this.list("exportSession", args, options);
  }

  eraseCustomer(args: Api.MutationEraseCustomerArgs, options?: CallOptions): Promise<Api.Erasure> {
    return this.call("eraseCustomer", args, options);
  }

  eraseSession(args: Api.MutationEraseSessionArgs, options?: CallOptions): Promise<Api.Erasure> {
    return this.call("eraseSession", args, options);
  }

  erasure(args: Api.QueryErasureArgs, options?: CallOptions): Promise<Api.Erasure | null> {
    return this.call("erasure", args, options);
  }

  erasures(args: Api.QueryErasuresArgs, options?: CallOptions): Promise<Api.Erasure[]> {
    return this.call("erasures", args, options) as Promise<Api.Erasure[]>;
  }

  sessionErasures(args: Api.QuerySessionErasuresArgs, options?: CallOptions): Promise<Api.Erasure[]> {
    return this.call("sessionErasures", args, options) as Promise<Api.Erasure[]>;
  }

  /** Raw events, which can be lost, repeated or partial. `watch` gives each turn once. */
  onTurn(args: Api.SubscriptionOnTurnArgs, options?: CallOptions): List<Api.TurnEvent> {
    return subscribe(this.transport, { field: "onTurn", args }, options?.signal);
  }

  /** Raw events. Those during a reconnect are lost. */
  onHandoff(args: Api.SubscriptionOnHandoffArgs = {}, options?: CallOptions): List<Api.Handoff> {
    return subscribe(this.transport, { field: "onHandoff", args }, options?.signal);
  }

  protected async call<Field extends IamField>(
    field: Field,
    args: InputOf<Field>,
    options?: CallOptions,
  ): Promise<ResultOf<Field>> {
    checkNamed(field, args);
    checkJson(args);
    const masked = await redacted(args, this.redact);
    return this.transport
      .call(field, masked, options?.signal)
      .finally(() => this.files.keepUp({ field, args }));
  }

  private async *list<Field extends ListField>(
    field: Field,
    args: InputOf<Field>,
    options?: CallOptions,
  ): List<ItemOf<Field>> {
    checkNamed(field, args);
    let nextToken: string | null = null;
    do {
      const page: Page<ItemOf<Field>> = await this.call(field, { ...args, nextToken }, options);
      yield* page.items;
      nextToken = page.nextToken;
    } while (nextToken);
  }
}

import { randomUUID } from "node:crypto";
import type * as Api from "../model/api.js";
import type { ResultOf } from "../model/documents.js";
import type { IamField } from "../model/operations.js";
import { realtimeUrl, subscribe } from "./api/realtime.js";
import { Transport } from "./api/transport.js";
import type { InputOf, TurnResult } from "./api/wire.js";
import type { FileOwner } from "./attachments/cache.js";
import { checkFiles, type NewFile } from "./attachments/files.js";
import { AttachmentStore } from "./attachments/index.js";
import { download, type FileTarget, upload } from "./attachments/requests.js";
import { checkJson, checkNamed } from "./checks.js";
import type { CallOptions, MemoryClientOptions } from "./options.js";
import { type Redact, maskInput } from "./mask.js";

/** The iterator follows `nextToken`, so `limit` is the size of a page. */
type ListArgs<Args> = Omit<Args, "nextToken">;
type List<Item> = AsyncGenerator<Item, void>;

type ListField = { [Field in IamField]: ResultOf<Field> extends Page<unknown> ? Field : never }[IamField];
type ItemOf<Field extends ListField> = ResultOf<Field>["items"][number];

type Method<Field extends IamField> = (
  args: InputOf<Field>,
  options?: CallOptions,
) => Promise<ResultOf<Field>>;
type ListMethod<Field extends ListField> = (
  args: ListArgs<InputOf<Field>>,
  options?: CallOptions,
) => List<ItemOf<Field>>;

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

  readonly updateSession = this.#method("updateSession");
  readonly session = this.#method("session");
  readonly customerSessions = this.#list("customerSessions");
  readonly clearSession = this.#method("clearSession");
  readonly turn = this.#method("turn");
  readonly turns = this.#list("turns");
  readonly searchTurns = this.#method("searchTurns");
  readonly context = this.#method("context");
  readonly loadContext = this.#method("loadContext");
  readonly resume = this.#method("resume");
  readonly summary = this.#method("summary");
  readonly blockTurns = this.#method("blockTurns");
  readonly rewindSession = this.#method("rewindSession");
  readonly putSummary = this.#method("putSummary");
  readonly summarizeSession = this.#method("summarizeSession");
  readonly requestHandoff = this.#method("requestHandoff");
  readonly releaseHandoff = this.#method("releaseHandoff");
  readonly rateHandoff = this.#method("rateHandoff");
  readonly updates = this.#method("updates");
  readonly restoreNote = this.#method("restoreNote");
  readonly redactNote = this.#method("redactNote");
  readonly redactTurn = this.#method("redactTurn");
  readonly redactSession = this.#method("redactSession");
  /** A long session comes in several parts. */
  readonly exportCustomer = this.#list("exportCustomer");
  /** A long session comes in several parts. */
  readonly exportSession = this.#list("exportSession");
  readonly eraseCustomer = this.#method("eraseCustomer");
  readonly eraseSession = this.#method("eraseSession");
  readonly erasure = this.#method("erasure");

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
    const files = checkFiles(attachments);
    const bytesById = new Map(files.map(({ record, bytes }) => [record.id, bytes]));
    await upload({ transport: this.transport, signal: options?.signal }, target, bytesById);
    return files.map(({ record }) => record);
  }

  /** The bytes of each file, in order, or undefined for one that its turn does not hold. Fails in an outage. */
  downloadFiles(
    { files, ...owner }: FileOwner & { readonly files: readonly Api.FileRefInput[] },
    options?: CallOptions,
  ): Promise<(Uint8Array | undefined)[]> {
    return Promise.all(download({ transport: this.transport, signal: options?.signal }, owner, files));
  }

  annotateTurn(args: Api.MutationAnnotateTurnArgs, options?: CallOptions): Promise<TurnResult> {
    return this.call("annotateTurn", args, options) as Promise<TurnResult>;
  }

  markTurn(args: Api.MutationMarkTurnArgs, options?: CallOptions): Promise<TurnResult> {
    return this.call("markTurn", args, options) as Promise<TurnResult>;
  }

  handoffs(args: ListArgs<Api.QueryHandoffsArgs> = {}, options?: CallOptions): List<Api.Handoff> {
    return this.pages("handoffs", args, options);
  }

  sessions(args: ListArgs<Api.QuerySessionsArgs> = {}, options?: CallOptions): List<Api.ListedSession> {
    return this.pages("sessions", args, options);
  }

  closedHandoffs(args: ListArgs<Api.QueryClosedHandoffsArgs> = {}, options?: CallOptions): List<Api.Handoff> {
    return this.pages("closedHandoffs", args, options);
  }

  async customerToken(args: Api.QueryCustomerTokenArgs, options?: CallOptions): Promise<CustomerAccess> {
    const token = await this.call("customerToken", args, options);
    const { graphqlUrl } = this.transport.outputs;
    return { ...token, sessionId: args.sessionId, graphqlUrl, realtimeUrl: realtimeUrl(graphqlUrl) };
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
    const masked = await maskInput(args, this.redact);
    return this.transport
      .call(field, masked, options?.signal)
      .finally(() => this.files.keepUp({ field, args }));
  }

  #method<Field extends IamField>(field: Field): Method<Field> {
    return (args, options) => this.call(field, args, options);
  }

  #list<Field extends ListField>(field: Field): ListMethod<Field> {
    return (args, options) => this.pages(field, args as InputOf<Field>, options);
  }

  private async *pages<Field extends ListField>(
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

import type * as Sqs from "@aws-sdk/client-sqs";
import { unavailable } from "../../model/errors.js";
import type { Transport } from "../api/transport.js";
import { kindOf, MemoryError } from "../errors.js";
import type { OutgoingTurn, SessionStart } from "../exchange/types.js";
import { jsonBytes } from "../sizes.js";

export const MESSAGE_VERSION = 3;
/** Leaves room inside SQS's 1 MiB. */
const MAX_MESSAGE_BYTES = 1_000_000;

/** The body of a message on the write-behind queue, beside its version `v`. */
export interface Parcel {
  readonly session: SessionStart;
  /** When the customer's message came. An erasure since then takes the replies to it too. */
  readonly begunAt: string;
  /** The session's, if the client had seen it. */
  readonly expiresAt?: string;
  /** The turns of the same exchange that were queued before. The queue keeps no order, so they go again. */
  readonly earlier: readonly OutgoingTurn[];
  readonly turns: readonly OutgoingTurn[];
}

/** If a parcel is too large, each turn goes alone, and waits in the queue until the one before it is stored. */
export function withinLimit(parcel: Parcel): Parcel[] {
  if (jsonBytes(parcel) <= MAX_MESSAGE_BYTES) return [parcel];
  const { earlier, turns } = parcel;
  return turns.map((turn, at) => {
    const previous = turns[at - 1] ?? earlier.at(-1);
    if (turn.answerId && previous?.answerId === turn.answerId && !turn.superseded)
      return { ...parcel, earlier: [], turns: [{ ...turn, follows: previous.responseId }] };
    return {
      ...parcel,
      earlier: earlier.filter(({ responseId }) => responseId === turn.replyTo),
      turns: [turn],
    };
  });
}

/** SQS refuses two characters that JSON leaves as they are. */
export function bodyOf(parcel: Parcel): string {
  const json = JSON.stringify({ v: MESSAGE_VERSION, ...parcel });
  return json.replaceAll("\uFFFE", "\\ufffe").replaceAll("\uFFFF", "\\uffff");
}

export class WriteBehindQueue {
  private client?: Sqs.SQSClient;

  constructor(private readonly transport: Transport) {}

  async send(parcel: Parcel, abortSignal: AbortSignal): Promise<void> {
    const { writeBehindQueueUrl: QueueUrl, sqsEndpoint: endpoint, region } = this.transport.outputs;
    if (!QueueUrl) throw new MemoryError(unavailable("the outputs have no writeBehindQueueUrl"));
    try {
      const { SQSClient, SendMessageCommand } = await import("@aws-sdk/client-sqs");
      const credentials = this.transport.credentials.orchestrator;
      this.client ??= new SQSClient({ region, endpoint, credentials, useQueueUrlAsEndpoint: !endpoint });
      for (const MessageBody of withinLimit(parcel).map(bodyOf))
        await this.client.send(new SendMessageCommand({ QueueUrl, MessageBody }), { abortSignal });
    } catch (error) {
      throw new MemoryError(unavailable(`so is the write-behind queue: ${kindOf(error)}`));
    }
  }
}

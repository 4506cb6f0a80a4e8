import { StreamedMessage } from "../prompt/converse-stream.js";
import type { Fields } from "../prompt/native-json.js";
import { type Reply, turnsOfReply } from "../prompt/reply.js";
import { isRecord } from "../json.js";

/** What `ConverseStreamCommand` gives, or its `stream`. */
export type ConverseStream<Event> =
  AsyncIterable<Event> | { readonly stream?: AsyncIterable<Event> } | undefined;

type Save = (reply: Reply, options: { shown?: boolean; partial?: boolean }) => Promise<unknown>;

function eventsOf<Event>(given: ConverseStream<Event>): AsyncIterable<Event> {
  const events = isRecord(given) && "stream" in given ? given.stream : given;
  if (isRecord(events) && Symbol.asyncIterator in events) return events as AsyncIterable<Event>;
  throw new TypeError(
    "saveStream takes the output of a ConverseStreamCommand, or its stream. Await the call first.",
  );
}

function checked(event: unknown): Fields {
  if (isRecord(event) && !("type" in event || "choices" in event)) return event;
  throw new TypeError(
    "saveStream reads only ConverseStream's events. For another API, save its final message.",
  );
}

export async function* savingStream<Event>(
  given: ConverseStream<Event>,
  save: Save,
): AsyncGenerator<Event, void> {
  const message = new StreamedMessage();
  const saveWhole = (): Promise<unknown> => {
    const turns = turnsOfReply(message.toOutput());
    // Calls are stored in any case, and must throw if a person has taken over, so that the bot does not run them.
    return save(turns, { shown: !turns.some(({ toolCalls }) => toolCalls) });
  };
  const saveWhatCame = async (): Promise<void> => {
    if (message.hasStopped) return;
    const turns = turnsOfReply(message.toOutput());
    if (turns.some(({ content, toolCalls }) => content || toolCalls)) await save(turns, { partial: true });
  };

  let hasFailed = false;
  try {
    for await (const event of eventsOf(given)) {
      const hadStopped = message.hasStopped;
      message.add(checked(event));
      // Before the caller hears of the end, so that the results which it then saves come after their calls.
      if (message.hasStopped && !hadStopped) await saveWhole();
      yield event;
    }
  } catch (error) {
    hasFailed = true;
    throw error;
  } finally {
    await saveWhatCame().catch((error: unknown) => {
      // The caller must be able to tell an abort from a failure, so the stream's own error comes first.
      if (!hasFailed) throw error;
    });
  }
}

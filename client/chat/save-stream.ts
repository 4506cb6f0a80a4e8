import { isRecord } from "../json.js";
import { type Fields, type Reply, StreamedMessage, turnsOfReply } from "../prompt/index.js";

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
      if (message.hasStopped && !hadStopped) await save(turnsOfReply(message.toOutput()), { shown: true });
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

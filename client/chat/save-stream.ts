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
  let saving: Promise<unknown> | undefined;
  const saveWhatCame = async (): Promise<void> => {
    if (saving) return;
    const turns = turnsOfReply(message.toOutput());
    if (message.hasStopped) saving = save(turns, { shown: true });
    else if (turns.some(({ content, toolCalls }) => content || toolCalls))
      saving = save(turns, { partial: true });
    await saving;
  };

  // The caller hears of the end only after the save, so that the results which it then saves come after their calls.
  const held: Event[] = [];
  let hasFailed = false;
  try {
    for await (const event of eventsOf(given)) {
      message.add(checked(event));
      held.push(event);
      if (message.isComplete) await saveWhatCame();
      if (message.isComplete || !message.hasStopped) yield* held.splice(0);
    }
    await saveWhatCame();
    yield* held;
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

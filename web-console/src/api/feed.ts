import { CONNECTION_STATE_CHANGE } from "aws-amplify/api";
import { Hub } from "aws-amplify/utils";
import { ExponentialBackoff, halfJitterGenerator, type IBackoff } from "cockatiel";
import { send } from "./amplify.js";

export interface FeedListener<Event> {
  /** Null when the publisher selected too little to make an event of. */
  onEvent(event: Event | null): void;
  /** Events flow from now on. Any before now are lost. */
  onReady(): void;
  /** The subscription has failed, and will be tried again unless it is stopped. */
  onDown(): void;
}

interface Stream<Event> {
  subscribe(observer: { next(message: { data?: Record<string, Event | null> }): void; error(): void }): {
    unsubscribe(): void;
  };
}

interface HubData {
  readonly connectionState?: string;
  readonly query?: string;
  readonly variables?: { sessionId?: string };
}

const BACKOFF = new ExponentialBackoff({
  initialDelay: 1000,
  maxDelay: 10_000,
  generator: halfJitterGenerator,
});
const ACK_TIMEOUT_MS = 20_000;

/**
 * Keeps a subscription up until the returned function is called. Left to itself, Amplify would wait
 * five seconds and then a minute between attempts, and give up on a subscription that was refused.
 */
export function openFeed<Event>(
  field: "onTurn" | "onNote" | "onHandoff",
  variables: { sessionId?: string },
  listener: FeedListener<Event>,
): () => void {
  let subscription: { unsubscribe(): void } | undefined;
  let timer: number | undefined;
  let backoff: IBackoff<unknown> | undefined;
  let isWaitingToRetry = false;

  function schedule(next: () => void, delay: number): void {
    clearTimeout(timer);
    timer = window.setTimeout(next, delay);
  }

  function subscribe(): void {
    isWaitingToRetry = false;
    subscription?.unsubscribe();
    schedule(fail, ACK_TIMEOUT_MS);
    subscription = (send(field, variables) as Stream<Event>).subscribe({
      next: ({ data }) => listener.onEvent(data?.[field] ?? null),
      error: fail,
    });
  }

  function fail(): void {
    if (isWaitingToRetry) return;
    isWaitingToRetry = true;
    backoff = backoff?.next(undefined) ?? BACKOFF.next();
    schedule(subscribe, backoff.duration);
    listener.onDown();
  }

  const stopListening = Hub.listen("api", ({ payload }) => {
    const { connectionState, query, variables: acknowledged } = (payload.data ?? {}) as HubData;
    if (payload.event === CONNECTION_STATE_CHANGE) {
      if (connectionState?.startsWith("ConnectionDisrupted")) fail();
    } else if (query?.includes(field) && acknowledged?.sessionId === variables.sessionId) {
      clearTimeout(timer);
      backoff = undefined;
      isWaitingToRetry = false;
      listener.onReady();
    }
  });
  subscribe();

  return () => {
    stopListening();
    clearTimeout(timer);
    subscription?.unsubscribe();
  };
}

// Finds a session's context: from the API, or in an outage from the cache.

import type { Context } from "../../model/api.js";
import { ANOTHER_CUSTOMERS_SESSION } from "../../model/errors.js";
import { MEMORY_LOAD_FAILURE } from "../../model/metrics.js";
import type { FieldCall, TurnResult } from "../api/wire.js";
import { ignoreOutage, isMemoryError, isSessionGone, MemoryError } from "../errors.js";
import { EXPIRED, STARTING_FRESH } from "../exchange/notice.js";
import { pendingIn, viewOf, withSaved } from "../exchange/pending.js";
import type { ChatContext, ContextSource, Known, OutgoingTurn, Window } from "../exchange/types.js";
import { EMPTY_CONTEXT, fitted } from "../exchange/window.js";
import { Job } from "../outage/job.js";
import { catchUp } from "./catch-up.js";
import { appendCall, type Route } from "./deliver.js";
import { withFilesToShow } from "./files.js";
import { type Link, signIn, startSession } from "./link.js";
import type { Loaded } from "./types.js";

/** What the API has given. The append or the load can fail while the other succeeds. */
export interface Fetched {
  readonly appended?: TurnResult;
  readonly context?: ChatContext;
  readonly loadedAt: number;
  /** Set if the session was missing or had expired. With a message, a new one has been started. */
  readonly missing?: MemoryError;
}

export interface Load extends Known {
  readonly source: ContextSource;
}

/** One request. Mutation fields run in order, so the context holds the message. */
export async function appendAndLoad(
  route: Route,
  window: Window,
  message?: OutgoingTurn,
): Promise<{ appended?: TurnResult; context?: Context; error?: MemoryError }> {
  const { sessionId, customerId } = route.session;
  const load: FieldCall = { field: "loadContext", args: { sessionId, customerId, ...window } };
  const results = await route.transport.send(
    message ? [appendCall(route, message), load] : [load],
    route.deadline,
  );

  const values = results.map((result) => (isMemoryError(result) ? undefined : result));
  const appended = message && (values[0] as TurnResult | undefined);
  const context = values.at(-1) as Context | undefined;
  if (context && context.session.customerId !== (customerId ?? null))
    return { appended, error: new MemoryError(ANOTHER_CUSTOMERS_SESSION) };
  // A refusal settles the matter, so it counts for more than an outage in the other field.
  const errors = results.filter((result) => isMemoryError(result));
  return {
    appended,
    context,
    error: errors.find(({ errorType }) => errorType !== "Unavailable") ?? errors[0],
  };
}

/** An earlier attempt's context was loaded before the message went in, so its floor is out of date. */
function loadedBefore({ status }: TurnResult, context: ChatContext | undefined): ChatContext | undefined {
  return context?.session ? { ...context, session: { ...context.session, status, floor: null } } : undefined;
}

/** Appends the message, if there is one, and loads the context. Only a message starts a session. */
export async function fetchContext(link: Link, job: Job, message?: OutgoingTurn): Promise<Fetched> {
  let fetched: Fetched = { loadedAt: job.startedAt };

  async function attempt(deadline: AbortSignal, isRetry: boolean, mayPrepare = true): Promise<void> {
    const pending = await catchUp(link, deadline);
    const queuedAt = pending.find(({ responseId }) => responseId === message?.responseId)?.createdAt;
    // A message keeps the time at which it came if it was queued, or has had to wait for its session to start.
    const route = { ...link, deadline, isDated: isRetry || Boolean(queuedAt ?? fetched.missing) };
    const dated = message && { ...message, createdAt: queuedAt ?? message.createdAt };
    const unsent = fetched.appended ? undefined : dated;
    const { appended, context, error } = await appendAndLoad(route, link.window, unsent);
    const earlier = appended ? loadedBefore(appended, fetched.context) : fetched.context;
    fetched = { ...fetched, appended: appended ?? fetched.appended, context: context ?? earlier };
    if (!error) return;

    const isUnready = ["SessionNotFound", "SessionExpired", "SessionIdConflict"].includes(error.errorType);
    // A session can expire between the append and the load, and take the message with it.
    const isSettled = fetched.appended && error.errorType !== "SessionExpired";
    if (!isUnready || !mayPrepare || isSettled) throw error;
    if (isSessionGone(error)) {
      fetched = { loadedAt: job.startedAt, missing: error };
      if (!message) return;
      await startSession(link, deadline, message.pageContext);
    } else await signIn(link, deadline);
    await attempt(deadline, isRetry, false);
  }

  await link.breaker.attempt(() =>
    job.retry(attempt).catch((error: unknown) => {
      // If only the append failed, the message goes to the queue, and the breaker does not count it.
      if (!fetched.context) throw error;
      ignoreOutage(error);
    }),
  );
  return fetched;
}

/** Keeps a fresh context for an outage, and gives it with what the cache knows to be pending. */
async function remembered(link: Link, context: ChatContext, loadedAt: number): Promise<Load> {
  const { saved } = await link.cache.write(link.session, { context, loadedAt, saved: [] });
  return { source: "api", context, loadedAt, saved: saved.filter(({ id }) => !id) };
}

/** For an exchange that is waiting. Undefined in an outage. */
export async function reload(link: Link): Promise<Load | undefined> {
  const { context, loadedAt } = await fetchContext(link, new Job(link));
  return context && remembered(link, context, loadedAt);
}

export async function orFallback(link: Link, { context, loadedAt }: Fetched): Promise<Load> {
  if (context?.session) {
    link.metrics.loadLatency(Date.now() - loadedAt, context.session.createdAt);
    return remembered(link, context, loadedAt);
  }
  const empty = { source: "empty", context: EMPTY_CONTEXT, loadedAt, saved: [] } as const;
  const fallback = (await link.cache.read(link.session)) ?? empty;
  link.metrics.count(MEMORY_LOAD_FAILURE, { fallback: fallback.source });
  return fallback;
}

/** A load as a prompt shows it, pending turns included. */
export function windowOf(load: Load, window: Window): ChatContext {
  return load.source === "api"
    ? pendingIn(load).reduce(withSaved, load.context)
    : fitted(viewOf(load), window);
}

/** A conversation that began in an outage has no session until its replay, so its queued turns are still shown. */
async function withoutSession({ cache, session }: Link, loadedAt: number): Promise<Load> {
  const cached = await cache.peek(session);
  if (cached?.context.session) await cache.forgetSession(session.sessionId);
  return {
    source: "api",
    context: EMPTY_CONTEXT,
    loadedAt,
    saved: cached?.context.session === null ? cached.saved : [],
  };
}

export async function load(link: Link): Promise<Loaded> {
  const fetched = await fetchContext(link, new Job(link));
  const found = await (fetched.missing ? withoutSession(link, fetched.loadedAt) : orFallback(link, fetched));
  const { source } = found;
  const degraded = source !== "api";
  const context = await withFilesToShow(link, windowOf(found, link.window), degraded);
  const notice = isMemoryError(fetched.missing, "SessionExpired")
    ? EXPIRED
    : source === "empty" && STARTING_FRESH;
  return { context, source, degraded, ...(notice && { notice }) };
}

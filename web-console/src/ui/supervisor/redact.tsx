import { useCallback, useEffect, useMemo, useState, type KeyboardEvent, type ReactNode } from "react";
import type { Handoff, Session } from "../../../../model/api.js";
import { allTurns } from "../../api/sessions.js";
import { comparable } from "../../state/comparable.js";
import type { Conversation } from "../../state/conversation.js";
import type { Repeat } from "../../state/repeats.js";
import { Confirm } from "../dialog.js";
import { counted } from "../format.js";
import { useDesk, useStore } from "../hooks.js";
import { Loading, Problem } from "../parts.js";
import { Snippet } from "../snippet.js";
import { useFresh } from "../use-fresh.js";
import { redactablesIn, repeatsOf, type Redactable } from "./redactable.js";

const FATES = {
  turn: "It is removed from the transcript and from every summary.",
  note: "Its text is removed for everyone.",
  part: "All of it is removed.",
};

function placeOf(sought: string, { text: original }: Redactable): Repeat | undefined {
  const [text, part] = [comparable(original), comparable(sought).trim().toLowerCase()];
  const start = part === "" ? -1 : text.toLowerCase().indexOf(part);
  return start < 0 ? undefined : { text, start, end: start + part.length };
}

/** In a field or on a tick box, Enter would submit the form, and so redact. */
function ignoreEnter(event: KeyboardEvent): void {
  if (event.key === "Enter") event.preventDefault();
}

interface ChoiceProps {
  readonly item: Redactable;
  readonly repeat: Repeat | undefined;
  readonly isTicked: boolean;
  readonly onToggle: () => void;
}

function Choice({ item, repeat, isTicked, onToggle }: ChoiceProps): ReactNode {
  return (
    <label className="choice also">
      <input type="checkbox" checked={isTicked} onChange={onToggle} onKeyDown={ignoreEnter} />
      <span className="grow">
        <span className="muted small">{item.kind === "part" ? `Also redact ${item.label}` : item.label}</span>
        <Snippet {...(repeat ?? { text: item.text })} />
      </span>
    </label>
  );
}

interface RedactProps {
  readonly conversation: Conversation;
  readonly session: Session;
  readonly closed: readonly Handoff[];
  readonly sourceKey: string;
  readonly onClose: () => void;
}

/** Offers to redact, with a turn, a note or a part, whatever else in the conversation repeats it. */
export function RedactDialog({ conversation, session, closed, sourceKey, onClose }: RedactProps): ReactNode {
  const desk = useDesk();
  const { sessionId, live } = conversation;
  const { transcript, replaced } = useStore(live);
  const loaded = transcript?.turns;
  const { notes, hasFailed: lacksNotes } = useStore(conversation.notes);
  const readAll = useCallback(
    async (signal: AbortSignal) =>
      (await Promise.all([allTurns(sessionId, signal), conversation.notes.read()]))[0],
    [sessionId, conversation],
  );
  const { value: stored, error, reread } = useFresh(live, readAll);
  const [ticked, setTicked] = useState<readonly string[]>([]);
  const [sought, setSought] = useState("");

  const { source, others, repeats } = useMemo(() => {
    // The transcript has any turn that came after the read, such as a reply that was still being written.
    const all = redactablesIn(session, [...(stored ?? []), ...(loaded ?? []), ...replaced], notes, closed);
    const source = all.find(({ key }) => key === sourceKey);
    const others = all.filter((each) => each !== source);
    return { source, others, repeats: source && repeatsOf(source, others) };
  }, [session, stored, loaded, replaced, notes, closed, sourceKey]);
  // Someone else may redact it first.
  useEffect(() => {
    if (!source) onClose();
  });
  if (!source || !repeats) return null;

  const repeatIn = (item: Redactable): Repeat | undefined => placeOf(sought, item) ?? repeats.get(item.key);
  const repeating = others.filter(repeatIn);
  // A bot often puts the customer's words there in words of its own, so the parts are always on offer.
  const rest = others.filter(
    (item) => !repeatIn(item) && (item.kind === "part" || ticked.includes(item.key)),
  );
  const chosen = others.filter(({ key }) => ticked.includes(key));
  const choiceOf = (item: Redactable): ReactNode => (
    <Choice
      key={item.key}
      item={item}
      repeat={repeatIn(item)}
      isTicked={ticked.includes(item.key)}
      onToggle={() =>
        setTicked(
          ticked.includes(item.key) ? ticked.filter((key) => key !== item.key) : [...ticked, item.key],
        )
      }
    />
  );

  async function redact(last: Redactable): Promise<void> {
    // The source goes last, so that after a failure it is still there to find its repeats by.
    for (const item of [...chosen, last]) await item.redact(conversation, desk);
    onClose();
  }

  const hasFiles = [source, ...chosen].some(({ files }) => files.length > 0);
  return (
    <Confirm
      title={source.kind === "part" ? `Redact ${source.label}?` : `Redact this ${source.kind}?`}
      verb={chosen.length > 0 ? `Redact all ${chosen.length + 1}` : "Redact"}
      isLocked={!stored}
      onConfirm={() => redact(source)}
      onClose={onClose}
    >
      <blockquote dir="auto" tabIndex={0}>
        {source.text}
      </blockquote>
      <p>
        {FATES[source.kind]} {hasFiles && "Attached files are deleted."} This cannot be undone.
      </p>
      <label className="field">
        Also look for
        <input
          className="optional"
          value={sought}
          placeholder="Another spelling, or a detail"
          autoComplete="off"
          onChange={({ target }) => setSought(target.value)}
          onKeyDown={ignoreEnter}
        />
      </label>
      <Problem
        message={error ?? (lacksNotes ? "The notes could not be read." : undefined)}
        onRetry={reread}
      />
      {!stored && !error && <Loading label="Looking for repeats…" />}
      {stored && (
        <>
          <div className="buttons">
            <strong className="grow" role="status">
              {repeating.length > 0
                ? `It may be repeated in ${counted(repeating.length, "place")}`
                : "No repeat was found"}
            </strong>
            {repeating.length > 1 && (
              <button
                type="button"
                className="link"
                onClick={() => setTicked([...ticked, ...repeating.map(({ key }) => key)])}
              >
                Tick all
              </button>
            )}
          </div>
          {repeating.length > 0 && (
            <div className="repeats" role="group" aria-label="Repeats">
              {repeating.map(choiceOf)}
            </div>
          )}
          {rest.map(choiceOf)}
        </>
      )}
    </Confirm>
  );
}

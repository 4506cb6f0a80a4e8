import { ArrowDown } from "lucide-react";
import { useCallback, useEffect, useRef, type ReactNode } from "react";
import { messageOf } from "../../state/interleave.js";
import type { Place } from "../../state/reading.js";
import { counted } from "../format.js";
import { useDesk, useIsVisible, useStore } from "../hooks.js";
import { Problem } from "../parts.js";
import { Entries, type EntriesProps } from "./entries.js";
import { UnsavedNotes } from "./note.js";
import { UnsentReplies } from "./unsent.js";
import { useScroll } from "./use-scroll.js";

const LOAD_OLDER_WITHIN_PX = 200;

interface TranscriptProps extends EntriesProps {
  /** Something lies over it, so what arrives is not read. */
  readonly isCovered: boolean;
}

export function TranscriptView({ conversation, transcript, sought, isCovered }: TranscriptProps): ReactNode {
  const { places } = useDesk();
  const { sessionId, live } = conversation;
  const remember = useCallback((place?: Place) => void places.set(sessionId, place), [places, sessionId]);
  const { viewport, isAtEnd, toEnd, toTurn } = useScroll(places.get(sessionId), remember);
  const { unsent } = useStore(conversation);
  const { hasFailed } = useStore(conversation.notes);
  const posted = [useStore(conversation.outbox).posted, useStore(conversation.noteOutbox).posted].join();
  const postedBefore = useRef(posted);
  const isVisible = useIsVisible() && !isCovered;
  const soughtAnswer = useStore(live).replaced.find(({ id }) => id === sought?.turnId);
  const soughtId = (soughtAnswer && messageOf(soughtAnswer, transcript.turns)?.id) ?? sought?.turnId;
  const loadOlder = (): void => void live.loadOlder();

  useEffect(() => {
    if (isAtEnd && isVisible) conversation.markRead();
  }, [conversation, transcript, isAtEnd, isVisible]);
  useEffect(() => {
    if (soughtId) toTurn(soughtId);
  }, [sought, soughtId, toTurn]);
  useEffect(() => {
    const place = places.get(sessionId);
    if (place && place.turnId < (transcript.turns[0]?.id ?? "")) void live.loadOlder();
  }, [places, sessionId, live, transcript, sought, soughtId]);
  useEffect(() => {
    if (posted !== postedBefore.current) toEnd();
    postedBefore.current = posted;
  }, [posted, toEnd]);

  const { unreadCount } = conversation;
  return (
    <div className="transcript">
      <div
        ref={viewport}
        className="viewport"
        role="log"
        aria-label="Transcript"
        tabIndex={0}
        onScroll={({ currentTarget }) => {
          if (currentTarget.scrollTop < LOAD_OLDER_WITHIN_PX) loadOlder();
        }}
      >
        {transcript.olderToken && (
          <button className="button older" onClick={loadOlder}>
            Load older turns
          </button>
        )}
        {transcript.turns.length + unsent.length === 0 && (
          <p className="divider">Nothing has been said yet</p>
        )}
        <Entries conversation={conversation} transcript={transcript} sought={sought} />
        <UnsentReplies conversation={conversation} />
        <UnsavedNotes conversation={conversation} />
        {hasFailed && !live.state.error && (
          <Problem message="The notes could not be read." onRetry={() => void conversation.notes.read()} />
        )}
      </div>
      {!isAtEnd && (
        <button className="button jump" onClick={toEnd}>
          <ArrowDown /> {unreadCount > 0 ? counted(unreadCount, "new message") : "Latest"}
        </button>
      )}
    </div>
  );
}

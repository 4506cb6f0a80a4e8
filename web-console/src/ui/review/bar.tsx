import { ArrowLeft, Check } from "lucide-react";
import { useCallback, useEffect, useRef, type ReactNode } from "react";
import type { Flag, ListedSession, Session } from "../../../../model/api.js";
import { markReviewed, readListing } from "../../api/review.js";
import { linkTo, openSession, type ReviewList, routedSession } from "../../state/route.js";
import { momentOf, timeOf } from "../format.js";
import { takeLostFocus, useAction, useReviewList } from "../hooks.js";
import { Problem } from "../parts.js";
import { useReading } from "../use-reading.js";
import { FLAGS } from "./flags.js";

interface BarProps {
  readonly session: Session;
  readonly onSeek: (turnId: string) => void;
}

/** A rating is of a handoff, and has no turn to go to. */
function FlagChip({ flag, onSeek }: { flag: Flag } & Pick<BarProps, "onSeek">): ReactNode {
  const { reason, turnId, flaggedAt, reviewed } = flag;
  const { label, Icon } = FLAGS[reason];
  const className = reviewed ? "tag" : "tag red";
  const words = (
    <>
      <Icon /> {label} at {timeOf(flaggedAt)}
      {reviewed && <span className="unseen">, reviewed</span>}
    </>
  );
  if (turnId === null) return <span className={className}>{words}</span>;
  return (
    <button className={className} title="Go to the turn" onClick={() => onSeek(turnId)}>
      {words}
    </button>
  );
}

/** The earliest that awaits a review, or else the newest. */
function firstToShow({ flags }: ListedSession): string | undefined {
  const atTurns = flags.filter(({ turnId }) => turnId !== null);
  return (atTurns.findLast(({ reviewed }) => !reviewed) ?? atTurns[0])?.turnId ?? undefined;
}

function Bar({
  session: { sessionId, createdAt },
  list,
  onSeek,
}: BarProps & { list: ReviewList }): ReactNode {
  const read = useCallback(() => readListing({ sessionId, createdAt }), [sessionId, createdAt]);
  const { value: listing, error, reread } = useReading(read);
  const marking = useAction();
  const hasOpened = useRef(false);
  useEffect(() => {
    const turnId = listing && !hasOpened.current && firstToShow(listing);
    hasOpened.current ||= !!listing;
    if (turnId) onSeek(turnId);
  }, [listing, onSeek]);

  const mark = async (seen: ListedSession): Promise<void> => {
    const { flagged } = await markReviewed(seen);
    reread();
    // A flag that came meanwhile has yet to be looked at.
    if (!flagged && routedSession() === sessionId) openSession(undefined, list);
  };
  const reviewedAt = listing?.flagged ? null : listing?.reviewedAt;
  return (
    <section ref={takeLostFocus} className="review-bar" aria-label="Review" tabIndex={-1}>
      <a className="button quiet" href={linkTo(undefined, list)} aria-label="Back to Review">
        <ArrowLeft /> Review
      </a>
      <div className="tags">
        {listing?.flags.length === 0 && <span className="muted small">Nothing is flagged.</span>}
        {listing?.flags.toReversed().map((flag) => (
          <FlagChip key={flag.flaggedAt} flag={flag} onSeek={onSeek} />
        ))}
      </div>
      {reviewedAt && (
        <span className="reviewed small" title={momentOf(reviewedAt)}>
          <Check /> Reviewed by {listing?.reviewedBy}
        </span>
      )}
      {listing && !reviewedAt && (
        <button
          className="button primary"
          aria-busy={marking.isBusy}
          onClick={() => marking.run(() => mark(listing))}
        >
          <Check /> Mark as reviewed
        </button>
      )}
      <Problem message={marking.error ?? error} onRetry={marking.error ? undefined : reread} />
    </section>
  );
}

/** Above the transcript of a conversation that was opened from Review. */
export function ReviewBar(props: BarProps): ReactNode {
  const list = useReviewList();
  return list && <Bar key={props.session.createdAt} {...props} list={list} />;
}

import { type ReactNode, useState } from "react";
import { MAX_COMMENT_LENGTH, MAX_RATING } from "../../model/limits.js";
import { withStorage } from "../browser/page.js";
import { useWidget } from "./context.js";

const DECLINED_KEY = "manga-chat:v1:declined-rating";
const RATINGS = Array.from({ length: MAX_RATING }, (_, index) => index + 1);

function wasDeclined(handoffId: string): boolean {
  return withStorage((storage) => storage.getItem(DECLINED_KEY), "localStorage") === handoffId;
}

interface RatingProps {
  readonly handoffId: string;
  readonly onRated: () => void;
}

/** Asks how a handoff went. A customer who declines is not asked about it again in this browser. */
export function Rating({ handoffId, onRated }: RatingProps): ReactNode {
  const { chat, words, complain, keepFocus } = useWidget();
  const [rating, setRating] = useState(0);
  const [comment, setComment] = useState("");
  const [stage, setStage] = useState<"asking" | "sending" | "over">(
    wasDeclined(handoffId) ? "over" : "asking",
  );
  if (stage === "over") return null;

  async function send(): Promise<void> {
    // Now, since the form goes as soon as the API shows the rating.
    keepFocus();
    setStage("sending");
    try {
      await chat.rate(rating, comment);
      setStage("over");
      onRated();
    } catch (error) {
      setStage("asking");
      complain(error);
    }
  }

  function decline(): void {
    withStorage((storage) => storage.setItem(DECLINED_KEY, handoffId), "localStorage");
    keepFocus();
    setStage("over");
  }

  return (
    <form
      className="standing rating"
      onSubmit={(event) => {
        event.preventDefault();
        if (rating > 0 && stage === "asking") void send();
      }}
    >
      <fieldset>
        <legend>
          <strong>{words.rateQuestion}</strong> {words.rateScale}
        </legend>
        {RATINGS.map((each) => (
          <label key={each}>
            <input type="radio" name="rating" checked={each === rating} onChange={() => setRating(each)} />
            {each}
          </label>
        ))}
      </fieldset>
      {rating > 0 && (
        <input
          type="text"
          dir="auto"
          aria-label={words.rateComment}
          placeholder={words.rateComment}
          autoComplete="off"
          maxLength={MAX_COMMENT_LENGTH}
          value={comment}
          onInput={({ currentTarget }) => setComment(currentTarget.value)}
        />
      )}
      <div>
        {rating > 0 && (
          <button className="quiet" disabled={stage === "sending"}>
            {words.rateSend}
          </button>
        )}
        <button type="button" className="quiet" onClick={decline}>
          {words.rateDecline}
        </button>
      </div>
    </form>
  );
}

import { useMemo, useState, type ReactNode } from "react";
import type { Turn, TurnSearch } from "../../../../model/api.js";
import { MAX_QUERY_LENGTH } from "../../../../model/recall.js";
import { searchTurns } from "../../api/sessions.js";
import { matchesExactly, wordsOf } from "../../state/comparable.js";
import type { Conversation } from "../../state/conversation.js";
import { Dialog } from "../dialog.js";
import { counted, momentOf } from "../format.js";
import { Problem } from "../parts.js";
import { Snippet } from "../snippet.js";
import { ROLES } from "../transcript/turn.js";
import { useFresh } from "../use-fresh.js";

/** Where a text has the longest of the query's words that it holds. */
function placeIn(text: string, query: string): number | undefined {
  const words = query.toLowerCase().split(/\s+/);
  words.sort((a, b) => b.length - a.length);
  return words.map((word) => text.toLowerCase().indexOf(word)).find((index) => index >= 0);
}

interface MatchesProps {
  readonly turns: readonly Turn[];
  readonly query: string;
  readonly onChoose: (turnId: string) => void;
}

function Matches({ turns, query, onChoose }: MatchesProps): ReactNode {
  return (
    <div className="matches">
      {turns.map((turn) => (
        <button key={turn.id} className="match" onClick={() => onChoose(turn.id)}>
          <span className="muted small">
            {ROLES[turn.role].label} · {momentOf(turn.createdAt)}
          </span>
          <Snippet text={wordsOf(turn)} start={placeIn(wordsOf(turn), query)} />
        </button>
      ))}
    </div>
  );
}

/** The API also gives turns that share only part of the query, such as another order's "ORD". */
function sortOut({ matchIds, items }: TurnSearch, query: string): { exact: Turn[]; similar: Turn[] } {
  const turns = matchIds.flatMap((id) => items.find((turn) => turn.id === id) ?? []);
  const exact = turns.filter((turn) => matchesExactly(`${turn.author ?? ""}\n${wordsOf(turn)}`, query));
  return { exact, similar: turns.filter((turn) => !exact.includes(turn)) };
}

interface SearchProps {
  readonly conversation: Conversation;
  readonly onChoose: (turnId: string) => void;
  readonly onClose: () => void;
}

export function SearchDialog({
  conversation: { sessionId, live },
  onChoose,
  onClose,
}: SearchProps): ReactNode {
  const [text, setText] = useState("");
  const [query, setQuery] = useState("");
  const search = useMemo(() => (query ? () => searchTurns(sessionId, query) : undefined), [sessionId, query]);
  const { value: found, error, reread } = useFresh(live, search);
  const { exact, similar } = found ? sortOut(found, query) : { exact: [], similar: [] };
  const whenNone = similar.length > 0 ? `Nothing matches “${query}” exactly.` : "Nothing was found.";

  return (
    <Dialog title="Search this conversation" onClose={onClose}>
      <div className="stack">
        <form
          className="buttons search"
          role="search"
          onSubmit={(event) => {
            event.preventDefault();
            setQuery(text.trim());
            reread();
          }}
        >
          <label className="field grow">
            Words or an id
            {/* The browser's form history would keep a customer's words after an erasure. */}
            <input
              value={text}
              required
              maxLength={MAX_QUERY_LENGTH}
              autoComplete="off"
              onChange={({ target }) => setText(target.value)}
            />
          </label>
          <button className="button primary" aria-busy={!!query && !found && !error}>
            Search
          </button>
        </form>
        <Problem message={error} />
        <p role="status">
          {found && (exact.length > 0 ? `${counted(exact.length, "message")}, best first.` : whenNone)}
          {found?.complete === false && " The oldest messages were not searched."}
        </p>
        <Matches turns={exact} query={query} onChoose={onChoose} />
        {similar.length > 0 && (
          <section className="stack similar" aria-label="Similar messages">
            <h3 className="eyebrow">Similar, but not what you typed</h3>
            <Matches turns={similar} query={query} onChoose={onChoose} />
          </section>
        )}
      </div>
    </Dialog>
  );
}

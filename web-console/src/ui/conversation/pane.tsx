import { CircleCheck, CloudOff, Hourglass, SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Conversation } from "../../state/conversation.js";
import type { LiveSession } from "../../state/live-session.js";
import { linkTo } from "../../state/route.js";
import { Connection } from "../connection.js";
import { useDesk, useStateWhile, useStore } from "../hooks.js";
import { OUTCOMES } from "../outcomes.js";
import { Loading, Placeholder, Problem } from "../parts.js";
import { ReviewBar } from "../review/bar.js";
import { useHistory } from "../supervisor/history.js";
import { RedactContext } from "../supervisor/redact-button.js";
import { RedactDialog } from "../supervisor/redact.js";
import { TranscriptView } from "../transcript/transcript.js";
import { Banners } from "./banners.js";
import { Details } from "./details.js";
import { Elsewhere } from "./elsewhere.js";
import { Header } from "./header.js";
import { SearchDialog } from "./search.js";
import { Writing } from "./writing.js";

const ENDINGS = {
  closed: {
    icon: CircleCheck,
    title: "This handoff is closed",
    why: "The conversation is back with the bot.",
  },
  erased: { icon: SearchX, title: "No such conversation", why: "It was erased, or it never existed." },
  expired: { icon: Hourglass, title: "This conversation has expired", why: "Its retention time is over." },
};

/** Stands in for a session that is still loading, or cannot be read. */
function Unreadable({ live }: { live: LiveSession }): ReactNode {
  const { ending, outcome, error } = useStore(live);
  const failure = error && { icon: CloudOff, title: "Could not open the conversation", why: error.message };
  const { why, ...heading } = (ending && ENDINGS[ending]) ?? failure ?? { why: undefined };
  if (!("title" in heading)) return <Loading label="Opening the conversation…" />;
  return (
    <Placeholder {...heading}>
      <p>{ending === "closed" && outcome ? `It ${OUTCOMES[outcome].happened}.` : why}</p>
      <div className="buttons">
        <a className="button" href={linkTo(undefined)}>
          Back to the inbox
        </a>
        {!ending && (
          <button className="button primary" onClick={() => void live.check()}>
            Try again
          </button>
        )}
      </div>
    </Placeholder>
  );
}

export function ConversationPane({ conversation }: { conversation: Conversation }): ReactNode {
  const { agent } = useDesk();
  const { live } = conversation;
  const { overview, transcript, error } = useStore(live);
  const closed = useHistory(overview?.session);
  const [showsDetails, setShowsDetails] = useState(false);
  const whileReadable = overview?.session.createdAt ?? "";
  const [redacting, setRedacting] = useStateWhile<string>(whileReadable);
  const [isSearching, setSearching] = useStateWhile<boolean>(whileReadable);
  const [sought, setSought] = useState<{ turnId: string }>();

  return (
    <RedactContext value={agent.role === "supervisor" ? setRedacting : undefined}>
      <div className="conversation" data-details={showsDetails}>
        {overview && (
          <Header
            conversation={conversation}
            session={overview.session}
            showsDetails={showsDetails}
            onSearch={() => setSearching(true)}
            onToggleDetails={() => setShowsDetails(!showsDetails)}
          />
        )}
        <div className="thread">
          <Elsewhere />
          {overview ? (
            <>
              <div className="narrow-only outage">
                <Connection />
              </div>
              <ReviewBar session={overview.session} onSeek={(turnId) => setSought({ turnId })} />
              {overview.session.handoff && (
                <Banners conversation={conversation} handoff={overview.session.handoff} />
              )}
              <Problem message={error?.message} onRetry={() => void live.reread()} />
              {transcript ? (
                <TranscriptView
                  conversation={conversation}
                  transcript={transcript}
                  sought={sought}
                  isCovered={showsDetails || !!isSearching || !!redacting}
                />
              ) : (
                <Loading label="Loading the transcript…" />
              )}
            </>
          ) : (
            <Unreadable live={live} />
          )}
          {/* Outside the choice above, so that it keeps the focus when the session ends. */}
          <Writing conversation={conversation} />
        </div>
        {overview && <Details overview={overview} closed={closed} turnCount={transcript?.turnCount} />}
        {overview && isSearching && (
          <SearchDialog
            conversation={conversation}
            onChoose={(turnId) => {
              setSought({ turnId });
              setSearching(false);
              setShowsDetails(false);
            }}
            onClose={() => setSearching(false)}
          />
        )}
        {overview && redacting && (
          <RedactDialog
            key={redacting}
            conversation={conversation}
            session={overview.session}
            closed={closed}
            sourceKey={redacting}
            onClose={() => setRedacting(undefined)}
          />
        )}
      </div>
    </RedactContext>
  );
}

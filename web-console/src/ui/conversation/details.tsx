import type { ReactNode } from "react";
import type { Handoff, SessionPart, Summary } from "../../../../model/api.js";
import type { Overview } from "../../api/sessions.js";
import { counted, momentOf } from "../format.js";
import { useDesk } from "../hooks.js";
import { shownId } from "../ids.js";
import { OutcomeTag } from "../outcomes.js";
import { Priority } from "../queue/row.js";
import { History } from "../supervisor/history.js";
import { PrivacyActions } from "../supervisor/privacy-actions.js";
import { RedactButton } from "../supervisor/redact-button.js";
import { PARTS } from "../supervisor/redactable.js";
import { PageContext } from "./page-context.js";

const TIERS = { GUEST: "Guest", STANDARD: "Standard", PREMIUM: "Premium" };

/** How a line of an excerpt summary starts. */
const SPEAKER = /^[A-Z][a-z ]{1,12}:(?= |$)/;

interface SectionProps {
  readonly title: string;
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

function Section({ title, action, children }: SectionProps): ReactNode {
  return (
    <section>
      <div className="section-title">
        <h3 className="eyebrow">{title}</h3>
        {action}
      </div>
      {children}
    </section>
  );
}

function SummaryView({ summary }: { summary: Summary | null }): ReactNode {
  if (!summary) return <p className="muted">None yet. One is written as the conversation grows.</p>;
  return (
    <div className="summary">
      {summary.text.split("\n").map((line, position) => (
        <p key={position} dir="auto">
          <span className="muted">{SPEAKER.exec(line)?.[0]}</span>
          {line.replace(SPEAKER, "")}
        </p>
      ))}
      <p className="muted small">Covers the first {counted(summary.turnCount, "turn")}.</p>
    </div>
  );
}

interface DetailsProps {
  readonly overview: Overview;
  readonly closed: readonly Handoff[];
  readonly turnCount?: number;
}

export function Details({ overview, closed, turnCount }: DetailsProps): ReactNode {
  const { agent } = useDesk();
  const { session, summary } = overview;
  const state = PARTS.STATE.textOf(session, closed);
  const redact = (part: SessionPart): ReactNode =>
    PARTS[part].textOf(session, closed) && (
      <RedactButton label={`Redact ${PARTS[part].name}`} kind="part" id={part} />
    );
  const latestId = session.handoff?.handoffId;
  const facts = {
    Tier: TIERS[session.tier],
    Started: momentOf(session.createdAt),
    Turns: (turnCount ?? session.turnCount).toLocaleString(),
    ...(session.customerId !== null && { Customer: <code>{shownId(session.customerId)}</code> }),
    Id: <code>{shownId(session.sessionId)}</code>,
  };
  return (
    <section className="details" aria-label="Details" tabIndex={0}>
      {session.handoff && (
        <Section
          title={session.status === "BOT" ? "Last handoff" : "Reason for the handoff"}
          action={redact("HANDOFF_REASON")}
        >
          <p className="reason" dir="auto">
            {session.handoff.reason ?? <span className="muted">Redacted</span>}
          </p>
          <Priority level={session.handoff.priority} />
          {session.status === "BOT" && <OutcomeTag outcome={session.handoff.outcome} />}
        </Section>
      )}
      {closed.some(({ handoffId, rating }) => handoffId !== latestId || rating !== null) && (
        <Section title="Past handoffs" action={redact("RATING_COMMENT")}>
          <History closed={closed} latestId={latestId} />
        </Section>
      )}
      <Section title="Summary">
        <SummaryView summary={summary} />
      </Section>
      <Section title="Customer's page" action={redact("PAGE_CONTEXT")}>
        <PageContext json={session.pageContext as string | null} />
      </Section>
      {state && (
        <Section title="State" action={redact("STATE")}>
          <PageContext json={state} />
        </Section>
      )}
      <Section title="Session">
        <dl className="facts">
          {Object.entries(facts).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        {agent.role === "supervisor" && (
          <PrivacyActions subject={{ kind: "session", id: session.sessionId }} />
        )}
      </Section>
    </section>
  );
}

import type { ReactNode } from "react";

function Value({ value }: { value: unknown }): ReactNode {
  if (typeof value !== "string") return JSON.stringify(value);
  // Any other scheme, `javascript:` above all, stays text.
  if (!/^https?:\/\/\S+$/i.test(value)) return value;
  return (
    <a href={value} target="_blank" rel="noreferrer">
      {value}
    </a>
  );
}

/** A page context is any JSON, though usually a flat object. */
export function PageContext({ json }: { json: string | null }): ReactNode {
  const context: unknown = JSON.parse(json ?? "null") ?? {};
  const isRecord = typeof context === "object" && !Array.isArray(context);
  const entries = Object.entries(isRecord ? (context as Record<string, unknown>) : { page: context });
  if (entries.length === 0) return <p className="muted">Not known.</p>;
  return (
    <dl className="facts">
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd dir="auto">
            <Value value={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

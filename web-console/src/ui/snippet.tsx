import type { ReactNode } from "react";

const LENGTH = 200;
const LEAD = 40;

/** The part of a long text around `start` to `end`, which is marked. */
export function Snippet({
  text,
  start = 0,
  end = start,
}: {
  text: string;
  start?: number;
  end?: number;
}): ReactNode {
  const from = Math.max(0, Math.min(start - LEAD, text.length - LENGTH));
  const to = Math.max(from + LENGTH, end);
  const part = (a: number, b: number): string => text.slice(a, b).replace(/\p{Surrogate}/gu, "");
  return (
    <span dir="auto">
      {from > 0 && "…"}
      {part(from, start)}
      {end > start && <mark>{part(start, end)}</mark>}
      {part(end, to)}
      {to < text.length && "…"}
    </span>
  );
}

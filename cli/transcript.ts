import type { Turn } from "../client/index.js";

/** Every line of a text is indented, so that none can pass for a heading. */
export function block(heading: string, ...texts: string[]): string[] {
  const lines = texts.flatMap((text) => text.replaceAll("\t", "    ").split(/\r?\n/));
  return [heading, ...lines.map((line) => `  ${line}`)];
}

export function turnLines(turn: Turn): string[] {
  const notes = [turn.author, turn.isError && "failed", turn.redacted && "redacted"].filter(Boolean);
  return block(
    `${turn.createdAt} ${turn.role}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`,
    ...(turn.content ? [turn.content] : []),
    ...(turn.toolCalls ?? []).map((call) => `${call.name}(${call.arguments})`),
  );
}

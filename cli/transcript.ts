import type { Session, Turn } from "../client/index.js";

/** Every line of a text is indented, so that none can pass for a heading. */
export function block(heading: string, ...texts: string[]): string[] {
  const lines = texts.flatMap((text) => text.replaceAll("\t", "    ").split(/\r?\n/));
  return [heading, ...lines.map((line) => `  ${line}`)];
}

export function stateLines({ state }: Session): string[] {
  return state === null ? [] : block("State", JSON.stringify(state));
}

export function turnLines(turn: Turn): string[] {
  const notes = [
    turn.author,
    turn.isError && "failed",
    turn.partial && "cut off",
    turn.blocked && "blocked by a safety filter",
    turn.superseded && "really ran, but its answer was not used",
    turn.redacted && "redacted",
  ].filter(Boolean);
  // Annotations go in the heading, where no message's text can imitate them.
  const annotations = turn.annotations === null ? "" : ` annotated ${JSON.stringify(turn.annotations)}`;
  return block(
    `${turn.createdAt} ${turn.role}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}${annotations}`,
    ...(turn.content ? [turn.content] : []),
    ...(turn.attachments ?? []).map(
      ({ name, mediaType, size, notKept }) =>
        `[file ${name ? `${JSON.stringify(name)}, ` : ""}${mediaType}, ${size} bytes${notKept ? ", not kept" : ""}]`,
    ),
    ...(turn.toolCalls ?? []).map((call) => `${call.name}(${call.arguments})`),
  );
}

import type { ReactNode } from "react";
import type { Turn } from "../../../../model/api.js";
import { counted } from "../format.js";

type Mark = [label: string, meaning: string];

/** `hasResult` is whether any of the turn's calls has a result. */
function supersededMark({ role, approval, toolCalls }: Turn, hasResult: boolean): Mark {
  const cause = "A newer message or another answer came first";
  if (role === "TOOL" && !approval) return ["Answer not used", `The tool really ran. ${cause}.`];
  if (hasResult) return ["Answer not used", `The bot really made this call. ${cause}.`];
  if (approval) return ["Set aside", `${cause}, so this approval was not acted on.`];
  return toolCalls?.length
    ? ["Set aside", `${cause}, and this call has no result.`]
    : ["Answer not used", `${cause}.`];
}

/** Whether the turn has text that the customer's chat does not show. */
export const isUnsent = ({ role, content, withheld, superseded }: Turn): boolean =>
  role === "ASSISTANT" && !!content && (withheld === true || superseded === true);

function marksOf(turn: Turn, hasResult: boolean): Mark[] {
  const { partial, blocked, superseded, withheld, refusedFiles } = turn;
  const marks: Mark[] = [];
  if (withheld && isUnsent(turn)) {
    const cause = blocked ? "A safety filter refused it." : "An agent or a newer message came first.";
    marks.push(["Not sent", `The customer's chat does not show this text. ${cause}`]);
  }
  if (partial) marks.push(["Cut off", "The bot did not finish this reply."]);
  if (blocked) marks.push(["Blocked", "A safety filter stopped this exchange. The bot no longer sees it."]);
  if (superseded) marks.push(supersededMark(turn, hasResult));
  if (refusedFiles?.length) {
    marks.push([
      "Not read",
      `The bot could not read ${counted(refusedFiles.length, "file")} of this message.`,
    ]);
  }
  return marks;
}

/** Annotations are any JSON, though usually a flat object. */
function annotationText(json: string): string {
  const value: unknown = JSON.parse(json);
  const plain = (part: unknown): string => (typeof part === "string" ? part : JSON.stringify(part));
  if (typeof value !== "object" || value === null || Array.isArray(value)) return plain(value);
  return Object.entries(value)
    .map(([name, part]) => `${name}: ${plain(part)}`)
    .join("\n");
}

/** What an agent should know of a turn, beyond what it says. */
export function TurnMarks({ turn, hasResult = false }: { turn: Turn; hasResult?: boolean }): ReactNode {
  const annotations = annotationText((turn.annotations as string | null) ?? '""');
  return (
    <>
      {marksOf(turn, hasResult).map(([label, meaning]) => (
        <p key={label} className="turn-mark">
          <span className="tag amber">{label}</span>
          <span>{meaning}</span>
        </p>
      ))}
      {annotations && (
        <p className="turn-mark">
          <span className="tag">Annotation</span>
          <span dir="auto">{annotations}</span>
        </p>
      )}
    </>
  );
}

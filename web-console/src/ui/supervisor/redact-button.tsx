import { EyeOff } from "lucide-react";
import { createContext, use, type ReactNode } from "react";
import { IconButton } from "../parts.js";

export type RedactableKind = "turn" | "note" | "part";

/** Unique in a conversation. */
export const keyOf = (kind: RedactableKind, id: string): string => `${kind} ${id}`;

/** Opens the redaction dialog for a key. Undefined for anyone but a supervisor. */
export const RedactContext = createContext<((key: string) => void) | undefined>(undefined);

export function RedactButton({
  label,
  kind,
  id,
}: {
  label: string;
  kind: RedactableKind;
  id: string;
}): ReactNode {
  const ask = use(RedactContext);
  return ask && <IconButton icon={EyeOff} label={label} onClick={() => ask(keyOf(kind, id))} />;
}

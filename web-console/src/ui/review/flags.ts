import { type LucideIcon, ShieldAlert, Star, ThumbsDown } from "lucide-react";
import type { FlagReason } from "../../../../model/api.js";

export const FLAGS: Record<FlagReason, { label: string; Icon: LucideIcon }> = {
  THUMBS_DOWN: { label: "Thumbs-down", Icon: ThumbsDown },
  GUARDRAIL: { label: "Guardrail", Icon: ShieldAlert },
  LOW_RATING: { label: "Low rating", Icon: Star },
};

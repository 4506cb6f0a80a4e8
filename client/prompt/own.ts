// What a turn's `native` gives to a prompt in the format that it came in.

import { restored } from "./native-json.js";
import { asCutOff, asEarlier, asNative, type Format, hasReasoning, isCutOff, type Native } from "./native.js";
import type { Own } from "./tool-calls.js";
import type { PromptTurn } from "./types.js";

function shownOf(turn: PromptTurn, native: Native, isOpen: boolean): Native | undefined {
  if (turn.role !== "ASSISTANT") return native;
  if (isCutOff(turn)) return asCutOff(native);
  return isOpen ? native : asEarlier(native);
}

/** What a turn holds for this format alone. A customer's message stays in its exchange, since a link in it may expire. */
function ownOf(turn: PromptTurn, format: Format, isOpen: boolean): Own {
  const native = asNative(turn.native);
  if (turn.redacted || native?.format !== format || (turn.role === "USER" && !isOpen)) return {};
  const { message, stripped } = shownOf(turn, native, isOpen) ?? {};
  return {
    message: message && restored(message, turn),
    calls: native.calls,
    isOpen,
    lacksReasoning: stripped,
  };
}

/** A turn that goes on from a paused one depends on that one's reasoning, unless it has its own. */
function withReasoningTraced(owns: Own[], turns: readonly PromptTurn[]): Own[] {
  let isLost = false;
  return owns.map((own, at) => {
    const { partial, native } = turns[at] ?? {};
    const lacksReasoning = own.lacksReasoning === true || (isLost && !hasReasoning(native));
    isLost = Boolean(partial) && (lacksReasoning || !own.isOpen);
    return { ...own, lacksReasoning };
  });
}

/** `isOpen` says whether the turn at a position goes back as it came. */
export function ownsOf(turns: readonly PromptTurn[], format: Format, isOpen: (at: number) => boolean): Own[] {
  return withReasoningTraced(
    turns.map((turn, at) => ownOf(turn, format, isOpen(at))),
    turns,
  );
}

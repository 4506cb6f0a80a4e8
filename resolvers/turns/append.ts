// The input checks and the result that `appendTurn` and `reply` share.

import { util } from "@aws-appsync/utils";
import type { AppendTurnInput, StableWindowInput, TurnEvent } from "../../model/api.js";
import { CLEARED_ON_THE_WAY, SET_ASIDE, unavailable } from "../../model/errors.js";
import { mustSetAside, takesFloorLate } from "../../model/floor.js";
import type { HighMark } from "../../model/items.js";
import { isTurnRewound, REWOUND } from "../../model/rewinds.js";
import { idRule, ownerRule, rule, sessionRules, turnRules, windowRules } from "../../model/rules.js";
import { DEFAULT_HIGH_MARK } from "../../model/stable-window.js";
import { estimateTokens } from "../../model/tokens.js";
import { bodyOf, labelsOf, promptOf } from "../../model/turn-fields.js";
import { isGiven, toJson } from "../../model/values.js";
import type { Common } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkTime, enforce, requireSessionIdSelected } from "../shared/input.js";
import { now, utf8Bytes } from "../shared/values.js";
import { toTurnEvent } from "../shared/views.js";
import { sentTurn } from "./sent.js";
import type { Appended, NewTurn } from "./stash.js";

function checkHighMark(window: StableWindowInput): HighMark {
  enforce(windowRules(window));
  return {
    turns: window.maxTurns ?? DEFAULT_HIGH_MARK.turns,
    tokens: window.maxTokens ?? DEFAULT_HIGH_MARK.tokens,
  };
}

export function checkNewTurn(ctx: Common, input: AppendTurnInput): NewTurn {
  requireSessionIdSelected(ctx);
  enforce(turnRules(input, utf8Bytes(toJson(input.native) ?? "")));
  enforce(sessionRules(input));
  enforce([ownerRule(input), idRule("follows", input.follows)]);
  enforce([rule("takesFloor", "needs the role USER", !input.takesFloor || input.role === "USER")]);

  const receivedAt = now();
  const createdAt = checkTime("createdAt", input.createdAt);
  const body = bodyOf(input);
  const prompt = promptOf(body);
  return {
    sessionId: input.sessionId,
    sessionCreatedAt: checkTime("sessionCreatedAt", input.sessionCreatedAt),
    customerId: input.customerId ?? undefined,
    asGuest: input.asGuest ?? false,
    receivedAt,
    // A time slightly in the future comes from a caller's fast clock, and is ignored.
    createdAt: isGiven(createdAt) && createdAt > receivedAt ? undefined : createdAt,
    begunAt: checkTime("begunAt", input.begunAt),
    pageContext: toJson(input.pageContext),
    soughtResponseId: input.follows ?? undefined,
    highMark: input.stableWindow ? checkHighMark(input.stableWindow) : undefined,
    standing: {
      takesFloor: input.takesFloor ?? false,
      evenIfOvertaken: input.evenIfOvertaken ?? false,
      evenIfHandedOff: input.evenIfHandedOff ?? false,
      shown: input.shown ?? (!input.replyTo && !body.tool_calls),
    },
    isReply: ctx.info.fieldName === "reply",
    body,
    header: {
      ...labelsOf(input),
      response_id: input.responseId,
      bytes: utf8Bytes(JSON.stringify(body)),
      tokens: estimateTokens(prompt.length, utf8Bytes(prompt)),
      nonce: util.autoId().slice(-12),
    },
  };
}

/** A clear or a rewind may have come while the turn was on its way. */
export function requireKept(stash: Appended): void {
  if (stash.meta.generation !== stash.generation) fail(CLEARED_ON_THE_WAY);
  if (isTurnRewound(stash.meta, stash.turn)) fail(REWOUND);
}

function requireFloorSettled(stash: Appended): void {
  const sent = sentTurn(stash);
  if (stash.turn.superseded && !sent.superseded) fail(SET_ASIDE);
  // Another attempt counted the turn while this one ran, so this one has neither marked the call
  // nor taken the floor. A retry reads META afresh, and does.
  const isUnsettled = mustSetAside(stash.meta, sent) || takesFloorLate(stash.meta, sent);
  if (isUnsettled) fail(unavailable("another attempt was storing the turn"));
}

export function finishAppend(stash: Appended): TurnEvent {
  requireKept(stash);
  requireFloorSettled(stash);
  return toTurnEvent(stash.meta, stash.turn, !stash.created);
}

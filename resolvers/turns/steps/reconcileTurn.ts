// Runs if the put found a different turn, or one that a rewind has removed. A Lambda then gives the
// stored turn, brought up to date, or refuses the append. A turn that a guardrail stopped goes there too,
// to flag its session.

import type { TurnItem } from "../../../model/items.js";
import type { LambdaReply, PrivacyActions } from "../../../model/lambda-calls.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type Invoke, invoke, outputOf } from "../../shared/lambda.js";
import { markedHeader } from "../sent.js";
import type { NewTurn, Place, Put, Stored } from "../stash.js";

type Ctx = Step<NewTurn & WithMeta & Place & Put, Stored, LambdaReply<TurnItem>>;

export function request(ctx: Ctx): Invoke {
  const stash = ctx.stash;
  if (stash.put && !stash.put.turn.blocked) skip(ctx, stash.put);
  return invoke<PrivacyActions>({
    action: "reconcileTurn",
    input: {
      sessionId: stash.sessionId,
      generation: stash.generation,
      turnId: stash.turnId,
      responseId: stash.header.response_id,
      turn: { ...markedHeader(stash), ...stash.body },
    },
  });
}

export function response(ctx: Ctx): Done {
  return give(ctx, { turn: outputOf(ctx), created: ctx.stash.put?.created ?? false });
}

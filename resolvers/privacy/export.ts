import type { ExportPage } from "../../model/api.js";
import type { PrivacyActions } from "../../model/lambda-calls.js";
import { checkToken } from "../shared/input.js";
import { type Invoke, invoke, type LambdaUnit, outputOf } from "../shared/lambda.js";
import { toHandoff, toNote, toSession, toSummary, toTurn } from "../shared/views.js";
import { type SubjectArgs, subjectOf } from "./subject.js";

type Ctx = LambdaUnit<
  SubjectArgs & { readonly nextToken?: string | null },
  PrivacyActions["export"]["output"]
>;

const TOKEN_PATTERN = "[A-Za-z0-9_.-]{1,2048}";

export function request(ctx: Ctx): Invoke {
  const input = { subject: subjectOf(ctx.args), nextToken: checkToken(ctx.args.nextToken, TOKEN_PATTERN) };
  return invoke<PrivacyActions>({ action: "export", input });
}

export function response(ctx: Ctx): ExportPage {
  const page = outputOf(ctx);
  return {
    items: page.sessions.map((stored) => ({
      session: toSession(stored.meta),
      turns: stored.turns.map((turn) => toTurn(turn)),
      summaries: stored.summaries.map((summary) => toSummary(summary)),
      notes: stored.notes.map((note) => toNote(note)),
      handoffs: stored.handoffs.map((handoff) => toHandoff(stored.meta, handoff)),
      replacedAnswers: stored.replaced.map((turn) => toTurn(turn)),
    })),
    nextToken: page.nextToken ?? null,
  };
}

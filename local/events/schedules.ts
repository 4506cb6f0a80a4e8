import type { Background } from "../background.js";
import { LocalStackError } from "../errors.js";
import type { Functions } from "../lambda/index.js";
import type { Resource, Template } from "../types.js";
import { envelope } from "./envelope.js";

interface Rule {
  readonly ScheduleExpression?: string;
  readonly State?: string;
  readonly Targets?: readonly { readonly Arn: string; readonly Input?: string }[];
}

interface LambdaPermission {
  readonly FunctionName: string;
  readonly Principal: string;
  readonly SourceArn?: string;
}

/** One target of a scheduled rule. */
export interface Schedule {
  readonly name: string;
  readonly periodMs: number;
  /** Calls the function once, and rejects if it fails. */
  fire(): Promise<void>;
}

const UNIT_MS: Readonly<Record<string, number>> = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };

export function schedulesOf(template: Template, lambdas: Functions): Schedule[] {
  return template
    .resources<Rule>("AWS::Events::Rule")
    .filter(({ properties }) => properties.ScheduleExpression && properties.State !== "DISABLED")
    .flatMap((rule) =>
      (rule.properties.Targets ?? []).map(({ Arn, Input }) => {
        requirePermission(template, rule, Arn);
        const tick = { Source: "aws.events", DetailType: "Scheduled Event", Detail: "{}" };
        return {
          name: rule.logicalId,
          periodMs: periodOf(rule),
          async fire() {
            const event = Input
              ? (JSON.parse(Input) as object)
              : envelope({ ...tick, Resources: [rule.attribute("Arn")] });
            const outcome = await lambdas.deliver(Arn, event);
            if (!outcome.ok) throw new Error(`The target of ${rule.logicalId} failed: ${outcome.message}`);
          },
        };
      }),
    );
}

/** Fires each schedule once a period, however long its function takes. */
export function keepSchedules(schedules: readonly Schedule[], loops: Background): void {
  for (const schedule of schedules) {
    loops.repeat(schedule.name, async () => {
      await loops.pause(schedule.periodMs);
      loops.run(schedule.name, () => schedule.fire());
    });
  }
}

function periodOf({ logicalId, properties }: Resource<Rule>): number {
  const [, count, unit = ""] =
    /^rate\(([1-9]\d*) (\w+?)s?\)$/.exec(properties.ScheduleExpression ?? "") ?? [];
  const unitMs = UNIT_MS[unit];
  if (unitMs) return Number(count) * unitMs;
  throw new LocalStackError(`${logicalId} needs a rate of minutes, hours or days to run locally.`);
}

/** On AWS a rule without this permission deploys, and then fails every call with no error. */
function requirePermission(template: Template, rule: Resource<Rule>, functionArn: string): void {
  const permitted = template
    .resources<LambdaPermission>("AWS::Lambda::Permission")
    .some(
      ({ properties: { FunctionName, Principal, SourceArn } }) =>
        Principal === "events.amazonaws.com" &&
        (functionArn === FunctionName || functionArn.endsWith(`:function:${FunctionName}`)) &&
        (SourceArn === undefined || SourceArn === rule.attribute("Arn")),
    );
  if (!permitted)
    throw new LocalStackError(`No Lambda permission lets ${rule.logicalId} call ${functionArn}.`);
}

import { Command, InvalidArgumentError, Option } from "commander";
import { costsOf, HOURS_PER_MONTH } from "../plan/costs.js";
import { historyOf } from "../plan/history.js";
import { idleBill } from "../plan/idle.js";
import { quotasToRaise } from "../plan/quotas.js";
import { ratesOf, type Traffic } from "../plan/rates.js";
import { describePlan, type Plan } from "../plan/report.js";
import { WINDOWS } from "../plan/window.js";

interface PlanFlags extends Traffic {
  readonly hours: number;
  readonly json?: boolean;
}

/** Takes 50000, 50,000 or 0.5, but not 1,5, where the comma could be a decimal point. */
function numberFrom(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/.test(text) ? Number(text.replaceAll(",", "")) : NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a number from ${min} to ${max.toLocaleString("en-US")}.`);
  };
}

export function planCommand(): Command {
  return new Command("plan")
    .description("Estimate capacity, monthly cost and the AWS quotas to raise. Calls nothing.")
    .requiredOption("--sessions <n>", "sessions active at once", numberFrom(1, 1e9))
    .option("--messages-per-minute <n>", "in each session, the bot's included", numberFrom(0.01, 6000), 4)
    .option("--turn-bytes <n>", "size of a message", numberFrom(1, 196_608), 800)
    .option("--page-context-bytes <n>", "size of a session's page context", numberFrom(0, 12_288), 200)
    .option("--session-minutes <n>", "how long a session stays active", numberFrom(0.1, 100_000), 30)
    .option("--guest-percent <n>", "share of sessions with no customer", numberFrom(0, 100), 0)
    .option("--handoff-percent <n>", "share of sessions that a person takes", numberFrom(0, 100), 5)
    .option("--trace-percent <n>", "share of requests that X-Ray samples", numberFrom(0, 100), 5)
    .addOption(
      new Option("--window <kind>", "the window that chats open with").choices(WINDOWS).default("stable"),
    )
    .option("--customer-chat", "count a connected page for each session, as with the widget")
    .option("--over-graphql", "count a bot that calls beginExchange and saveReply, as one in Python does")
    .option("--hours <n>", "hours a month at this load", numberFrom(0.01, 744), HOURS_PER_MONTH)
    .option("--json", "print JSON")
    .action(printPlan);
}

function dollarsAMillion(traffic: Traffic): number {
  const rates = ratesOf(traffic);
  return (1e6 * costsOf(rates, 1).onDemand.total) / (rates.exchanges * 3600);
}

function printPlan({ hours, json, ...traffic }: PlanFlags): void {
  const perSecond = ratesOf(traffic);
  const plan: Plan = {
    traffic,
    perSecond,
    hours,
    monthlyDollars: costsOf(perSecond, hours),
    dollarsAMillionExchanges: {
      client: dollarsAMillion({ ...traffic, overGraphql: false }),
      graphql: dollarsAMillion({ ...traffic, overGraphql: true }),
    },
    idle: idleBill(),
    history: historyOf(traffic, perSecond.exchanges * hours * 3600),
    quotasToRaise: quotasToRaise(perSecond),
  };
  console.log(json ? JSON.stringify(plan, null, 2) : describePlan(plan));
}

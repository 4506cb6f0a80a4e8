import { Duration, Stack } from "aws-cdk-lib";
import type { GraphqlApi } from "aws-cdk-lib/aws-appsync";
import type { ITableV2 } from "aws-cdk-lib/aws-dynamodb";
import { EventBus, type IEventBus, Rule, RuleTargetInput, Schedule } from "aws-cdk-lib/aws-events";
import { LambdaFunction } from "aws-cdk-lib/aws-events-targets";
import { Grant } from "aws-cdk-lib/aws-iam";
import type { Function } from "aws-cdk-lib/aws-lambda";
import { Construct } from "constructs";
import { HANDOFF_INDEX } from "../model/keys.js";
import type { HandoffActions, LambdaCall } from "../model/lambda-calls.js";
import { LOBBY_KEY } from "../model/lobby.js";
import { grantFields } from "./api/grants.js";
import type { Functions } from "./functions.js";
import { MAX_LAMBDA_TIMEOUT } from "./settings.js";
import { grantTable } from "./tables.js";

export interface HandoffsProps {
  readonly functions: Functions;
  readonly api: GraphqlApi;
  readonly table: ITableV2;
  readonly homeRegion: string | undefined;
}

const CLOSE_OVERDUE: LambdaCall<HandoffActions> = { action: "closeOverdue", input: {} };

/** The bus that hears of handoffs, and the function that closes overdue ones and keeps their metrics. */
export class Handoffs extends Construct {
  readonly eventBus: IEventBus;
  readonly keeper: Function;

  constructor(scope: Construct, id: string, { functions, api, table, homeRegion }: HandoffsProps) {
    super(scope, id);
    this.eventBus = new EventBus(this, "Bus");
    this.keeper = functions.add("Handoffs", {
      bundle: "handoffs",
      description: "Closes overdue handoffs, writes the lobby, and publishes the queue's metrics",
      timeout: MAX_LAMBDA_TIMEOUT,
      environment: { GRAPHQL_URL: api.graphqlUrl, HOME_REGION: homeRegion ?? Stack.of(this).region },
    });
    grantTable(table, this.keeper, ["dynamodb:GetItem", "dynamodb:Query"], [HANDOFF_INDEX]);
    Grant.addToPrincipal({
      grantee: this.keeper,
      actions: ["dynamodb:UpdateItem"],
      resourceArns: [table.tableArn],
      conditions: { "ForAllValues:StringEquals": { "dynamodb:LeadingKeys": [LOBBY_KEY.pk] } },
    });
    grantFields(api, this.keeper, "schedule");
    new Rule(this, "EachMinute", {
      schedule: Schedule.rate(Duration.minutes(1)),
      targets: [new LambdaFunction(this.keeper, { event: RuleTargetInput.fromObject(CLOSE_OVERDUE) })],
    });
  }
}

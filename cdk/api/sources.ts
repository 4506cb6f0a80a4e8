// The API's data sources. The CDK's own grants include Scan and wildcards, so each gets a role made here.

import {
  DynamoDbDataSource,
  EventBridgeDataSource,
  LambdaDataSource,
  type BaseDataSource,
  type GraphqlApi,
} from "aws-cdk-lib/aws-appsync";
import type { ITableV2 } from "aws-cdk-lib/aws-dynamodb";
import type { IEventBus } from "aws-cdk-lib/aws-events";
import { Grant, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { CUSTOMER_INDEX, HANDOFF_INDEX } from "../../model/keys.js";
import type { SourceName } from "../../model/resolver-manifest.js";
import { grantTable } from "../tables.js";

const CHAT_ACTIONS = ["dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:UpdateItem", "dynamodb:Query"];

export type Sources = Record<SourceName, BaseDataSource>;

type Targets = Record<"table" | "erasures", ITableV2> &
  Record<"gzip" | "summaries" | "privacy" | "recall" | "attachments" | "handoffs" | "exchange", IFunction> &
  Record<"events", IEventBus> &
  Partial<Record<"tokens", IFunction>>;

export function addApiRole(api: GraphqlApi, id: string): Role {
  return new Role(api, `${id}Role`, { assumedBy: new ServicePrincipal("appsync.amazonaws.com") });
}

export function addSources(api: GraphqlApi, targets: Targets): Sources {
  function tableSource(id: string, table: ITableV2, actions: string[], indexes?: string[]): BaseDataSource {
    const role = addApiRole(api, id);
    grantTable(table, role, actions, indexes);
    return new DynamoDbDataSource(api, id, { api, table, serviceRole: role.withoutPolicyUpdates() });
  }

  function functionSource(id: string, lambdaFunction: IFunction): BaseDataSource {
    const role = addApiRole(api, id);
    const resourceArns = [lambdaFunction.functionArn];
    Grant.addToPrincipal({ grantee: role, actions: ["lambda:InvokeFunction"], resourceArns });
    return new LambdaDataSource(api, id, { api, lambdaFunction, serviceRole: role.withoutPolicyUpdates() });
  }

  function busSource(id: string, eventBus: IEventBus): BaseDataSource {
    const role = addApiRole(api, id);
    Grant.addToPrincipal({
      grantee: role,
      actions: ["events:PutEvents"],
      resourceArns: [eventBus.eventBusArn],
    });
    return new EventBridgeDataSource(api, id, { api, eventBus, serviceRole: role.withoutPolicyUpdates() });
  }

  const none = api.addNoneDataSource("None");
  return {
    table: tableSource("Sessions", targets.table, CHAT_ACTIONS, [CUSTOMER_INDEX, HANDOFF_INDEX]),
    gzip: functionSource("Gzip", targets.gzip),
    summaries: functionSource("Summaries", targets.summaries),
    privacy: functionSource("Privacy", targets.privacy),
    recall: functionSource("Recall", targets.recall),
    handoffs: functionSource("Handoffs", targets.handoffs),
    exchange: functionSource("Exchange", targets.exchange),
    events: busSource("Events", targets.events),
    attachments: functionSource("Attachments", targets.attachments),
    erasures: tableSource("Erasures", targets.erasures, ["dynamodb:GetItem"]),
    // Without `customerChat` there is no tokens function, and `customerToken` refuses before it
    // would call one.
    tokens: targets.tokens ? functionSource("Tokens", targets.tokens) : none,
    none,
  };
}

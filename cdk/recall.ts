import { Duration } from "aws-cdk-lib";
import type { ITableV2 } from "aws-cdk-lib/aws-dynamodb";
import type { Function } from "aws-cdk-lib/aws-lambda";
import type { Functions } from "./functions.js";
import { grantTable } from "./tables.js";

export function createRecall(functions: Functions, table: ITableV2): Function {
  const recall = functions.add("Recall", {
    bundle: "recall",
    description: "Searches one session's turns",
    // AppSync waits no longer.
    timeout: Duration.seconds(30),
    // One whole vCPU: a search is CPU-bound, and a customer is waiting.
    memorySize: 1769,
  });
  grantTable(table, recall, ["dynamodb:Query"]);
  return recall;
}

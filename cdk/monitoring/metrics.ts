import { Duration } from "aws-cdk-lib";
import { MathExpression, Metric, type IMetric } from "aws-cdk-lib/aws-cloudwatch";
import { METRIC_NAMESPACE, TABLE_DIMENSION } from "../../model/metrics.js";

type Dimensions = Record<string, string>;

export const PERIOD = Duration.minutes(1);

/**
 * Every DynamoDB operation that the resolvers and functions use. An alarm cannot add up more than
 * ten metrics.
 */
const OPERATIONS = ["GetItem", "PutItem", "UpdateItem", "DeleteItem", "Query", "BatchWriteItem"];

function metric(namespace: string, metricName: string, statistic: string, dimensionsMap: Dimensions): Metric {
  return new Metric({ namespace, metricName, statistic, dimensionsMap, period: PERIOD });
}

export function math(
  label: string,
  expression: string,
  usingMetrics: Record<string, IMetric>,
  period = PERIOD,
): MathExpression {
  return new MathExpression({ label, expression, usingMetrics, period });
}

/** `prefix` starts the ids of the parts, which must differ within one graph. */
export function total(label: string, prefix: string, parts: IMetric[]): MathExpression {
  const byId = Object.fromEntries(parts.map((part, index) => [`${prefix}${index}`, part]));
  return math(label, `SUM([${Object.keys(byId).join(", ")}])`, byId);
}

/** The metrics of one instance. */
export class MemoryMetrics {
  constructor(
    private readonly tableName: string,
    private readonly apiId: string,
  ) {}

  custom(name: string, statistic = "Sum", dimensions: Dimensions = {}): Metric {
    return metric(METRIC_NAMESPACE, name, statistic, { [TABLE_DIMENSION]: this.tableName, ...dimensions });
  }

  table(name: string, statistic = "Sum", dimensions: Dimensions = {}): Metric {
    return metric("AWS/DynamoDB", name, statistic, { TableName: this.tableName, ...dimensions });
  }

  /** A metric of one index, or of the table without its indexes. */
  part(name: string, index?: string, statistic = "Sum"): Metric {
    return this.table(name, statistic, index === undefined ? {} : { GlobalSecondaryIndexName: index });
  }

  api(name: string, statistic = "Sum"): Metric {
    return metric("AWS/AppSync", name, statistic, { GraphQLAPIId: this.apiId });
  }

  throttles(index?: string): IMetric {
    const parts = ["ReadThrottleEvents", "WriteThrottleEvents"].map((name) => this.part(name, index));
    return total("Throttled reads and writes", "throttles", parts);
  }

  systemErrors(): IMetric {
    const parts = OPERATIONS.map((Operation) => this.table("SystemErrors", "Sum", { Operation }));
    return total("DynamoDB system errors", "system", parts);
  }

  /** AWS publishes this for the whole account and Region only. */
  userErrors(): IMetric {
    return metric("AWS/DynamoDB", "UserErrors", "Sum", {});
  }

  /** A query, because there are more resolvers than an alarm can list. */
  resolverErrors(): IMetric {
    const source = `SCHEMA("AWS/AppSync", API_Id, Resolver) WHERE API_Id = '${this.apiId}'`;
    return math("Resolver errors", `SELECT SUM(GraphQLError) FROM ${source}`, {});
  }
}

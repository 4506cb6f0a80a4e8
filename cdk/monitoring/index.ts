import { Alarm, ComparisonOperator, Dashboard, TreatMissingData } from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import type { ConversationMemoryProps } from "../props.js";
import type { WorkQueue } from "../queues.js";
import {
  dataAlarms,
  exchangeAlarms,
  functionAlarms,
  modelAlarm,
  requestAlarms,
  tableAlarms,
  type AlarmSpec,
} from "./alarms.js";
import { errorsDashboard, latencyDashboard, lifecycleDashboard, writesDashboard } from "./dashboards.js";
import { MemoryMetrics } from "./metrics.js";
import { createAlarmTopic } from "./topic.js";

export interface MonitoringProps {
  readonly memory: ConversationMemoryProps;
  readonly tableName: string;
  readonly apiId: string;
  readonly queues: WorkQueue[];
  /** All but `exchange`, which has alarms of its own. An alarm adds up at most ten metrics. */
  readonly functions: IFunction[];
  readonly exchange: IFunction;
  readonly streamConsumer?: IFunction;
}

/** The alarms and dashboards. CloudFormation names them, so that instances and Regions never collide. */
export class Monitoring extends Construct {
  readonly topic: ITopic;

  constructor(scope: Construct, id: string, props: MonitoringProps) {
    super(scope, id);
    const { alarmTopic, encryptionKey, homeRegion, replicaRegions = [], summaryModelId } = props.memory;
    this.topic = alarmTopic ?? createAlarmTopic(this, encryptionKey);

    const metrics = new MemoryMetrics(props.tableName, props.apiId);
    const alarms = [
      ...tableAlarms(metrics, homeRegion === undefined ? replicaRegions : [homeRegion]),
      ...requestAlarms(metrics, props.exchange),
      ...dataAlarms(metrics, props.queues),
      ...functionAlarms(props.functions, props.streamConsumer, props.memory.customerChat),
      ...exchangeAlarms(props.exchange),
      ...(summaryModelId === undefined ? [] : [modelAlarm(metrics)]),
    ];
    for (const spec of alarms) this.addAlarm(spec);

    if (props.memory.dashboards === false) return;
    new Dashboard(this, "Latency", latencyDashboard(metrics));
    new Dashboard(this, "Writes", writesDashboard(metrics));
    new Dashboard(this, "Errors", errorsDashboard(metrics));
    // Sessions are counted where the stream is read.
    if (props.streamConsumer) new Dashboard(this, "Lifecycle", lifecycleDashboard(metrics));
  }

  private addAlarm({ name, meaning, metric, above, minutes }: AlarmSpec): void {
    const alarm = new Alarm(this, name, {
      alarmDescription: `${meaning} See ${name} in manga-memory's docs/operations.md.`,
      metric,
      threshold: above,
      comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
      datapointsToAlarm: minutes[0],
      evaluationPeriods: minutes[1],
      treatMissingData: TreatMissingData.NOT_BREACHING,
    });
    alarm.addAlarmAction(new SnsAction(this.topic));
  }
}

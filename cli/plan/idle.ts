// What a stack costs with no traffic, counted from the template that the package ships.

import { join } from "node:path";
import { readAssembly } from "../../local/template/assembly.js";
import { packageRoot } from "../package.js";
import { PRICES } from "./prices.js";

/** In US dollars a month. */
export interface IdleBill {
  readonly dashboards: number;
  readonly alarms: number;
  readonly keysAndSecrets: number;
  readonly total: number;
}

/** An alarm is billed for each metric that it reads. */
function metricsIn(alarm: Readonly<Record<string, unknown>>): number {
  const metrics = alarm.Metrics as { MetricStat?: object }[] | undefined;
  return metrics?.filter(({ MetricStat }) => MetricStat).length ?? 1;
}

export function idleBill(): IdleBill {
  const resources = Object.values(readAssembly(join(packageRoot, "dist/assembly")).source.Resources);
  const all = (type: string): Readonly<Record<string, unknown>>[] =>
    resources.filter(({ Type }) => Type === `AWS::${type}`).map(({ Properties = {} }) => Properties);

  const dashboards = all("CloudWatch::Dashboard").length * PRICES.dashboardMonth;
  const alarms =
    all("CloudWatch::Alarm").reduce((sum, alarm) => sum + metricsIn(alarm), 0) * PRICES.alarmMetricMonth;
  const keysAndSecrets =
    all("KMS::Key").length * PRICES.keyMonth + all("SecretsManager::Secret").length * PRICES.secretMonth;
  return { dashboards, alarms, keysAndSecrets, total: dashboards + alarms + keysAndSecrets };
}

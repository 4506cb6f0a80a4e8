// Shares the sessions table's capacity out to its indexes.

import {
  Billing,
  Capacity,
  type GlobalSecondaryIndexPropsV2,
  type TablePropsV2,
} from "aws-cdk-lib/aws-dynamodb";
import type { ConversationMemoryProps, UnitRange } from "./props.js";

/** What DynamoDB gives a new on-demand table or index. Warm throughput cannot be set lower. */
export const ON_DEMAND_WARM = { readUnitsPerSecond: 12_000, writeUnitsPerSecond: 4000 };

/** An index's traffic, as a fraction of the table's. */
export interface Share {
  readonly read: number;
  readonly write: number;
}

const WHOLE: Share = { read: 1, write: 1 };
/** An append writes three units to the table and two to this index. Only a resume reads it. */
export const CUSTOMER_INDEX_SHARE: Share = { read: 0.05, write: 2 / 3 };
export const HANDOFF_INDEX_SHARE: Share = { read: 0.05, write: 0.05 };
export const SESSIONS_INDEX_SHARE: Share = { read: 0.05, write: 0.05 };

type Throughput = Pick<GlobalSecondaryIndexPropsV2, "readCapacity" | "writeCapacity" | "warmThroughput">;

/**
 * Only the minimum is scaled by `share`. An index keeps the table's maximum, since a throttled
 * index would throttle the table's writes.
 */
function scaled({ min, max }: UnitRange, share: number, targetUtilizationPercent?: number): Capacity {
  const minCapacity = Math.ceil(min * share);
  // DynamoDB needs the seed when an on-demand table becomes provisioned.
  return Capacity.autoscaled({
    minCapacity,
    maxCapacity: max,
    seedCapacity: minCapacity,
    targetUtilizationPercent,
  });
}

function warmed({ warmThroughput, provisioned }: ConversationMemoryProps, share: Share): Throughput {
  if (!warmThroughput) return {};
  const part = (units: keyof typeof ON_DEMAND_WARM, fraction: number): number | undefined => {
    const whole = warmThroughput[units];
    return whole && Math.max(Math.ceil(whole * fraction), provisioned ? 1 : ON_DEMAND_WARM[units]);
  };
  return {
    warmThroughput: {
      readUnitsPerSecond: part("readUnitsPerSecond", share.read),
      writeUnitsPerSecond: part("writeUnitsPerSecond", share.write),
    },
  };
}

export function indexCapacity(props: ConversationMemoryProps, share: Share): Throughput {
  const { provisioned } = props;
  return {
    ...warmed(props, share),
    readCapacity: provisioned && scaled(provisioned.read, share.read, provisioned.targetUtilizationPercent),
    writeCapacity:
      provisioned && scaled(provisioned.write, share.write, provisioned.targetUtilizationPercent),
  };
}

export function tableCapacity(
  props: ConversationMemoryProps,
): Pick<TablePropsV2, "billing" | "warmThroughput"> {
  const { readCapacity, writeCapacity, warmThroughput } = indexCapacity(props, WHOLE);
  const billing =
    readCapacity && writeCapacity ? Billing.provisioned({ readCapacity, writeCapacity }) : Billing.onDemand();
  return { billing, warmThroughput };
}

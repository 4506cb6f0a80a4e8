import { Duration } from "aws-cdk-lib";
import type { CustomerChat } from "../model/customer-token.js";
import { DEFAULT_GZIP_ABOVE_BYTES } from "../model/limits.js";
import { groupsOf } from "./groups.js";
import type { ConversationMemoryProps } from "./props.js";

/** No function of ours runs longer. */
export const MAX_LAMBDA_TIMEOUT = Duration.seconds(60);

/**
 * How long until any write that is in flight has ended: a Lambda's longest run, and then an AppSync
 * request.
 */
const SETTLE_TIME = MAX_LAMBDA_TIMEOUT.plus(Duration.seconds(60));

export function wholeNumber(prop: string, value: number, min: number, max = Infinity): number {
  if (!Number.isInteger(value) || value < min || value > max) {
    const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new Error(`${prop} must be a whole number ${range}, not ${value}.`);
  }
  return value;
}

function secondsOrOff(prop: string, duration: Duration | undefined): number {
  return duration ? wholeNumber(`${prop}, in seconds,`, duration.toSeconds({ integral: false }), 1) : 0;
}

function customerChatOf({ customerChat, homeRegion }: ConversationMemoryProps): CustomerChat {
  if (!customerChat) return "off";
  return homeRegion === undefined ? "live" : "polled";
}

/** No session lasts longer, even with a handoff's grace. */
export function longestLifeOf(props: ConversationMemoryProps): Duration {
  const settings = settingsOf(props, "");
  const retentions = Object.entries(settings).filter(([name]) => name.startsWith("RETENTION_"));
  const longest = Math.max(...retentions.map(([, seconds]) => Number(seconds)));
  return Duration.seconds(longest + Number(settings.HANDOFF_GRACE_SECONDS));
}

/** The environment variables that resolvers and Lambdas share. */
export function settingsOf(props: ConversationMemoryProps, region: string): Record<string, string> {
  const { guest, standard, premium } = props.retention ?? {};
  const groups = groupsOf(props);
  const settings = {
    RETENTION_SECONDS_GUEST: wholeNumber("retention.guest", (guest ?? Duration.hours(24)).toSeconds(), 1),
    RETENTION_SECONDS_STANDARD: wholeNumber(
      "retention.standard",
      (standard ?? Duration.hours(48)).toSeconds(),
      1,
    ),
    RETENTION_SECONDS_PREMIUM: wholeNumber(
      "retention.premium",
      (premium ?? Duration.hours(72)).toSeconds(),
      1,
    ),
    GZIP_ABOVE_BYTES: wholeNumber("gzipAboveBytes", props.gzipAboveBytes ?? DEFAULT_GZIP_ABOVE_BYTES, 0),
    CLAIM_IDLE_SECONDS: wholeNumber("claimIdleMinutes", props.claimIdleMinutes ?? 15, 1) * 60,
    HANDOFF_TIMEOUT_SECONDS: secondsOrOff("handoffTimeout", props.handoffTimeout),
    HANDOFF_GRACE_SECONDS: secondsOrOff("handoffGrace", props.handoffGrace),
    CUSTOMER_CHAT: customerChatOf(props),
    AGENTS_GROUP: groups.agents,
    SUPERVISORS_GROUP: groups.supervisors,
    REGION: region,
    SETTLE_SECONDS: SETTLE_TIME.toSeconds(),
  };
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, String(value)]));
}

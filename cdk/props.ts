import type { Duration, RemovalPolicy } from "aws-cdk-lib";
import type { ICertificate } from "aws-cdk-lib/aws-certificatemanager";
import type { IUserPool } from "aws-cdk-lib/aws-cognito";
import type { WarmThroughput } from "aws-cdk-lib/aws-dynamodb";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { RetentionDays } from "aws-cdk-lib/aws-logs";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import type { CannedReply } from "../model/console.js";
import type { Groups } from "../model/groups.js";

/** How long a session is kept from its start, by tier. */
export interface Retention {
  /** @default Duration.hours(24) */
  readonly guest?: Duration;
  /** @default Duration.hours(48) */
  readonly standard?: Duration;
  /** @default Duration.hours(72) */
  readonly premium?: Duration;
}

/** Capacity units a second, between which auto scaling moves. */
export interface UnitRange {
  readonly min: number;
  readonly max: number;
}

export interface ProvisionedCapacity {
  readonly read: UnitRange;
  readonly write: UnitRange;
  /** @default 70 */
  readonly targetUtilizationPercent?: number;
}

export interface ConsoleDomain {
  /** In lower case, such as desk.example.com. */
  readonly name: string;
  /** For that name. CloudFront takes one only from us-east-1. */
  readonly certificate: ICertificate;
}

export interface ConversationMemoryProps {
  /**
   * The name of the sessions table. The erasure table, its secret and the bucket are named after it.
   *
   * @default - generated, so that two instances can share an account
   */
  readonly tableName?: string;

  /** @default - 24, 48 and 72 hours */
  readonly retention?: Retention;

  /**
   * Turns and summaries larger than this are stored gzipped; 0 gzips them all.
   *
   * @default 4096, because gzip saves little on a short message, and reading one costs a Lambda call
   */
  readonly gzipAboveBytes?: number;

  /**
   * The Amazon Bedrock model that writes narrative summaries: the id or ARN of a foundation model, or
   * of a cross-Region inference profile. Whenever it fails, the summary is made of excerpts.
   *
   * @default - no model: summaries are excerpts
   */
  readonly summaryModelId?: string;

  /**
   * How long a claim can go without a reply before another agent may take it.
   *
   * @default 15
   */
  readonly claimIdleMinutes?: number;

  /**
   * How long a handoff may wait unclaimed, from its request or its last requeue. Within a minute more it is
   * closed as TIMED_OUT, and the bot has the conversation again.
   *
   * @default - it waits until its session is about to expire
   */
  readonly handoffTimeout?: Duration;

  /**
   * How long an open handoff may keep its session past the usual expiry. Each extension is logged.
   *
   * @default - no grace, because it keeps a customer's words for longer than `retention` says
   */
  readonly handoffGrace?: Duration;

  /**
   * Provisions the sessions table and its indexes, with auto scaling.
   *
   * @default - on-demand
   */
  readonly provisioned?: ProvisionedCapacity;

  /**
   * The traffic that the sessions table can take at once. AWS charges to raise it, and never lowers it.
   *
   * @default - DynamoDB's own: on demand, 12,000 read and 4,000 write units
   */
  readonly warmThroughput?: WarmThroughput;

  /**
   * Encrypts the tables, attachments, queues, logs, secret and alarm topic.
   *
   * @default - keys that AWS manages
   */
  readonly encryptionKey?: IKey;

  /**
   * How far back a table can be restored, from 1 to 35 days. Erased data stays in backups this long.
   *
   * @default Duration.days(35)
   */
  readonly backupRetention?: Duration;

  /** @default RetentionDays.ONE_MONTH */
  readonly logRetention?: RetentionDays;

  /**
   * Whether the API and the functions send traces to X-Ray, which bills for each one that it samples.
   *
   * @default true
   */
  readonly tracing?: boolean;

  /**
   * What becomes of the tables, the attachments, the secret and the user pool. `DESTROY` also lifts deletion protection.
   *
   * @default RemovalPolicy.RETAIN
   */
  readonly removalPolicy?: RemovalPolicy;

  /**
   * Your own pool, in which you create the two `groups` yourself.
   *
   * @default - a new pool, without self sign-up
   */
  readonly userPool?: IUserPool;

  /**
   * The pool's groups whose members may work as agents and as supervisors. Deployments that share a pool
   * each need their own, or a supervisor of one could erase the customers of another.
   *
   * @default - `agents` and `supervisors`
   */
  readonly groups?: Groups;

  /**
   * Makes everyone in the new pool sign in with an authenticator app.
   *
   * @default false
   */
  readonly requireMfa?: boolean;

  /**
   * A regional AWS WAF web ACL to put in front of the API.
   *
   * @default - none
   */
  readonly webAclArn?: string;

  /**
   * Whether to make the CloudWatch dashboards, which are most of what an idle stack costs. Alarms stay either way.
   *
   * @default true
   */
  readonly dashboards?: boolean;

  /**
   * Where alarms go. CloudWatch must be allowed to publish to it.
   *
   * @default - a new, encrypted topic
   */
  readonly alarmTopic?: ITopic;

  /**
   * The other Regions that hold a copy of the tables. Give each an instance with `homeRegion`.
   * An empty list readies an existing table's stream for its first replica.
   *
   * @default - one Region
   */
  readonly replicaRegions?: readonly string[];

  /**
   * With `encryptionKey`: the ARN of a key, or of its alias, in each of `replicaRegions`.
   *
   * @default - keys that AWS manages
   */
  readonly replicaKeyArns?: Readonly<Record<string, string>>;

  /**
   * Makes this instance serve the local replica of `tableName`, which the instance in that Region owns.
   *
   * @default - this instance owns its tables
   */
  readonly homeRegion?: string;

  /**
   * Lets a customer's browser read its own session, with a token from `customerToken`, and hear of each change
   * at once. `chatHandler` and `<manga-chat>` need it. It adds a Lambda authorizer to the API, and a signal to
   * every write of a session.
   *
   * @default false
   */
  readonly customerChat?: boolean;

  /**
   * Whether to host the agent console, on S3 and CloudFront.
   *
   * @default true
   */
  readonly hostConsole?: boolean;

  /**
   * Replies that an agent can pick in the console. They are served without sign-in, so put no secret in them.
   *
   * @default - a greeting, "one moment" and "anything else"
   */
  readonly cannedReplies?: readonly CannedReply[];

  /**
   * The origin of the user pool's hosted sign-in, if the pool has a domain already.
   *
   * @default - a Cognito domain is added to the pool, with a generated name
   */
  readonly signInUrl?: string;

  /**
   * The pool's identity providers that the console's sign-in offers, by name. `COGNITO` is the pool's own users.
   *
   * @default - the pool's own users, and any provider that the same app adds to the pool
   */
  readonly identityProviders?: readonly string[];

  /**
   * Whether the sign-in is Cognito's managed login, which needs the Essentials or Plus plan. The console's
   * app client then gets the branding style without which it has no sign-in page.
   *
   * @default false, for the classic hosted sign-in
   */
  readonly managedLogin?: boolean;

  /**
   * Your own name for the console. Point its DNS record at `consoleDnsTarget`.
   *
   * @default - CloudFront's name
   */
  readonly consoleDomain?: ConsoleDomain;
}

/** What the parts of the local stack know about each other. */

/** A template resource with its intrinsic functions resolved. */
export interface Resource<Properties> {
  readonly logicalId: string;
  /** What `Ref` gives. */
  readonly ref: string;
  /** What `Fn::GetAtt` gives, such as `Arn` or `FunctionId`. */
  attribute(name: string): string;
  readonly properties: Properties;
}

export interface Template {
  readonly region: string;
  readonly accountId: string;
  readonly outputs: Readonly<Record<string, string>>;
  resources<Properties>(type: string): Resource<Properties>[];
}

export interface Credentials {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
}

export interface SignedRequest {
  readonly method: string;
  /** Path and query string. */
  readonly url: string;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | Uint8Array;
}

export interface Iam {
  credentialsFor(roleArn: string): Credentials;
  roleWithKey(accessKeyId: string): { readonly arn: string; readonly credentials: Credentials } | undefined;
  /** The ARN of the role that signed the request, or undefined if the signature does not hold. */
  authenticate(request: SignedRequest, service: string): Promise<string | undefined>;
  /** Whether the template grants it: a lookup, not an IAM evaluator. */
  allows(roleArn: string, action: string, resourceArn: string): boolean;
}

export interface User {
  readonly username: string;
  readonly groups: readonly string[];
  readonly name?: string;
}

export interface UserPool {
  tokenFor(user: User): Promise<string>;
  /** The token's claims, or undefined if it is forged or expired. */
  verify(token: string): Promise<Record<string, unknown> | undefined>;
}

/** A failure carries the service's own name for it, such as `ConditionalCheckFailedException`. */
export type Outcome<Value> =
  | { readonly ok: true; readonly value: Value }
  | { readonly ok: false; readonly type: string; readonly message: string };

/** A service in its JSON wire format, called as a role. Never rejects and never retries. */
export interface JsonCaller {
  call<Reply>(roleArn: string, action: string, request: object): Promise<Outcome<Reply>>;
}

/** Lambda, called as a role. Never rejects. An `Event` call gives null once it is accepted. */
export interface Lambdas {
  invoke(
    roleArn: string,
    functionArn: string,
    payload: unknown,
    invocationType: "RequestResponse" | "Event",
  ): Promise<Outcome<unknown>>;
  /** Calls a function as one of AWS's own services does, with no role. Takes its name or ARN. */
  deliver(nameOrArn: string, event: object): Promise<Outcome<unknown>>;
}

/** Takes each line that would reach CloudWatch Logs. `source` is the logical id of the writer. */
export type Log = (source: string, line: string) => void;

/** Everything that AppSync needs from the rest of the stack. */
export interface Services {
  readonly template: Template;
  readonly iam: Iam;
  readonly userPool: UserPool;
  readonly dynamodb: JsonCaller;
  readonly events: JsonCaller;
  readonly lambdas: Lambdas;
  readonly log: Log;
  readonly onHandler?: (call: HandlerCall) => void;
}

/** One run of a resolver's handler, in the terms of AppSync's `EvaluateCode`. */
export interface HandlerCall {
  readonly code: string;
  readonly handler: "request" | "response";
  /** JSON. */
  readonly context: string;
}

/** An event in EventBridge's envelope. */
export interface BusEvent<Detail = Readonly<Record<string, unknown>>> {
  readonly version: "0";
  readonly id: string;
  readonly "detail-type": string;
  readonly source: string;
  readonly account: string;
  readonly time: string;
  readonly region: string;
  readonly resources: readonly string[];
  readonly detail: Detail;
}

export type S3Operation =
  | "GetObject"
  | "HeadObject"
  | "PutObject"
  | "CopyObject"
  | "DeleteObject"
  | "DeleteObjects"
  | "ListObjectsV2";

/** Switches for tests. Set one to break that service, and set it to undefined to mend it. */
export interface Faults {
  /** The API answers 503 to each request and each new WebSocket. */
  api?: boolean;
  /** `PutEvents` fails as a whole ("call"), or answers with every event in `FailedEntryCount` ("entries"). */
  bus?: "call" | "entries";
  /**
   * S3 answers 503 to every request, or to those for which the function gives true. The function sees each
   * request whose signature holds, before it takes effect, so it can also count requests or hold one up.
   */
  s3?: boolean | ((request: { operation: S3Operation; key: string }) => boolean | Promise<boolean>);
  /** Each batch from a queue waits for this before it reaches the queue's function. */
  holdBatch?: (queueName: string) => Promise<void> | undefined;
}

export interface LocalStackOptions {
  /**
   * Holds `template.json`, and `assets.json`, which maps each asset's S3 key to its folder,
   * relative to this one.
   */
  readonly assemblyDir: string;
  readonly dataDir: string;
  /** The port of the API and the site; 0 picks a free one. */
  readonly port: number;
  /** Use this DynamoDB instead of the embedded one. Missing tables are created there. */
  readonly dynamodbEndpoint?: string;
  /** Sets environment variables of the API and of every Lambda, over the template's own. */
  readonly environment?: Readonly<Record<string, string>>;
  /** How often expired items are deleted, and how long past its `ttl` one stays. Defaults to 60. */
  readonly ttlSweepSeconds?: number;
  /** A loopback URL to post each event of the bus to. */
  readonly eventsTo?: string;
  /** Collect the bus's events in `events`, which then grows for as long as the stack runs. */
  readonly keepEvents?: boolean;
  /** Whether scheduled rules fire by the clock, as well as on `runSchedules()`. Defaults to true. */
  readonly schedules?: boolean;
  /** A static site, with JSON documents by path that only its own pages may read. */
  readonly site?: {
    /** A file is looked for in each, in order. */
    readonly directories: readonly string[];
    /** What serves every path below each prefix, such as `/chat`. */
    readonly handlers?: Readonly<Record<string, (request: Request) => Promise<Response>>>;
    readonly documents: Readonly<Record<string, () => unknown>>;
  };
  readonly log?: Log;
  /** Hears each handler before it runs, with all the message text of its context. */
  readonly onHandler?: (call: HandlerCall) => void;
}

export interface LocalStack {
  /** `http://127.0.0.1:<port>`; the API is at `/graphql`. */
  readonly origin: string;
  readonly region: string;
  readonly dynamodbEndpoint: string;
  readonly sqsEndpoint: string;
  readonly s3Endpoint: string;
  /** The template's outputs, by logical id. */
  readonly outputs: Readonly<Record<string, string>>;
  credentialsFor(roleArn: string): Credentials;
  tokenFor(user: User): Promise<string>;
  /** Deletes every item past its `ttl` now, and waits for the stream's consumers. */
  sweepExpired(): Promise<void>;
  /** Every event that the bus has accepted, oldest first. Empty without `keepEvents`. */
  readonly events: readonly BusEvent[];
  /** Resolves once `eventsTo` has taken every event accepted so far. */
  eventsDelivered(): Promise<void>;
  /** Fires every scheduled rule now, and waits for its function. Rejects if that fails. */
  runSchedules(): Promise<void>;
  /** How many messages a queue holds, those in flight included. */
  queueLength(queueUrl: string): number;
  /** The keys in one bucket, or in all. */
  bucketKeys(bucketName?: string): string[];
  /** Applies the buckets' lifecycle rules as if it were that time. Each TTL sweep does so for the present. */
  expireObjects(asOf: Date): void;
  readonly faults: Faults;
  /** Stops the idle instances of the functions whose logical ids match, so that their next calls start cold. */
  retireInstances(logicalId: RegExp): Promise<void>;
  /** Resolves once no `Event` call or stream batch is waiting or running. */
  idle(): Promise<void>;
  stop(): Promise<void>;
}

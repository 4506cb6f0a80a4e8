import { createAppSync } from "./appsync/index.js";
import { createIam } from "./auth/iam.js";
import { createUserPool } from "./auth/user-pool.js";
import { sendAs, toOutcome, type JsonService } from "./aws-json.js";
import { Background } from "./background.js";
import { openDataFolder } from "./data-folder.js";
import { embeddedEngine, remoteEngine } from "./dynamodb/engine.js";
import { openDatabase } from "./dynamodb/index.js";
import { LocalStackError } from "./errors.js";
import { createEventBridge } from "./events/index.js";
import { keepSchedules, schedulesOf } from "./events/schedules.js";
import { gateway, openEndpoint } from "./gateway.js";
import { listen } from "./http/listener.js";
import { route } from "./http/routes.js";
import { serveSite } from "./http/site.js";
import { createFunctions } from "./lambda/index.js";
import { createS3 } from "./s3/index.js";
import { createSecrets } from "./secrets.js";
import { startConsumers } from "./sqs/consumer.js";
import { createQueues } from "./sqs/index.js";
import { createStreams } from "./streams/index.js";
import { readAssembly } from "./template/assembly.js";
import { createTemplate } from "./template/index.js";
import type { Faults, JsonCaller, LocalStack, LocalStackOptions } from "./types.js";

export { LocalStackError } from "./errors.js";
export type { BusEvent, Credentials, LocalStack, LocalStackOptions, Log, User } from "./types.js";

/** Registers a part to be closed when the stack stops, and gives the part back. */
type Own = <Part extends { close(): Promise<void> }>(part: Part) => Part;

/**
 * Runs a synthesized template on this machine. If it cannot, nothing is left running,
 * and a `LocalStackError` says what to change.
 */
export async function startLocalStack(options: LocalStackOptions): Promise<LocalStack> {
  const parts: { close(): Promise<void> }[] = [];
  let stopping: Promise<void> | undefined;
  const closeAll = async (): Promise<void> => {
    for (const part of parts.toReversed()) await part.close();
  };
  const stop = (): Promise<void> => (stopping ??= closeAll());
  try {
    const stack = await assemble(options, (part) => {
      parts.push(part);
      return part;
    });
    return { ...stack, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function assemble(options: LocalStackOptions, own: Own): Promise<Omit<LocalStack, "stop">> {
  const { log = () => undefined, ttlSweepSeconds = 60, dynamodbEndpoint } = options;
  if (!(ttlSweepSeconds > 0))
    throw new LocalStackError("The time between TTL sweeps must be above 0 seconds.");
  const { source, assets } = readAssembly(options.assemblyDir);
  const folder = own(await openDataFolder(options.dataDir));

  // The template's URLs depend on the ports, so these come first.
  const front = own(await listen({ port: options.port, log }));
  const sqs = own(await listen({ port: folder.ports.sqs, orAnyPort: true, log }));
  const s3 = own(await listen({ port: folder.ports.s3, orAnyPort: true, log }));
  const engine = own(
    dynamodbEndpoint === undefined ? await embeddedEngine(folder, log) : remoteEngine(dynamodbEndpoint),
  );
  const aws = own(await listen({ log }));
  folder.rememberPorts({
    sqs: sqs.port,
    s3: s3.port,
    dynamodb: engine.listener?.port ?? folder.ports.dynamodb,
  });

  const endpoints = { origin: front.origin, sqs: sqs.origin, s3: s3.origin };
  const template = createTemplate(source, endpoints, options.environment);
  const iam = createIam(template, folder);
  const userPool = createUserPool(template, folder);
  const deliveries = new Background(log);
  const loops = new Background(log);
  const queues = own(createQueues(template, folder));
  const surroundings = { template, iam, assets, gatewayUrl: aws.origin, s3Url: s3.origin };
  const lambdas = createFunctions(surroundings, deliveries, log);
  own({
    async close() {
      loops.cancel();
      deliveries.cancel();
      await lambdas.stop();
    },
  });
  const database = await openDatabase(template, engine, createStreams(template, lambdas, deliveries, log));
  await queues.restore();

  const faults: Faults = {};
  const schedules = schedulesOf(template, lambdas);
  const events = own(createEventBridge({ template, folder, faults, log }, options));
  const buckets = createS3({
    template,
    iam,
    faults,
    folder: folder.subfolder("buckets"),
    siteOrigin: front.origin,
  });

  const callerOf = (service: JsonService): JsonCaller => ({
    call: async (roleArn, action, request) => toOutcome(await sendAs(iam, roleArn, service, action, request)),
  });
  const sources = { dynamodb: callerOf(database), events: callerOf(events), lambdas };
  const appsync = own(
    createAppSync({ template, iam, userPool, log, onHandler: options.onHandler, ...sources }),
  );
  const services = new Map<string, JsonService>([
    ["dynamodb", database],
    ["sqs", queues],
    ["secretsmanager", createSecrets(template, folder)],
  ]);
  aws.serve(gateway(iam, services));
  sqs.serve(openEndpoint(iam, "sqs", queues, lambdas.executionRoles));
  engine.listener?.serve(openEndpoint(iam, "dynamodb", database, lambdas.executionRoles));
  s3.serve(buckets);
  front.serve(route(appsync, serveSite(options.site, front.origin, s3.origin), faults));

  startConsumers(template, queues.all, lambdas, loops, faults);
  if (options.schedules ?? true) keepSchedules(schedules, loops);
  loops.repeat("TimeToLive", async () => {
    await loops.pause(ttlSweepSeconds * 1000);
    buckets.expire(Date.now());
    await database.sweep(ttlSweepSeconds);
  });

  return {
    origin: front.origin,
    region: template.region,
    dynamodbEndpoint: engine.endpoint,
    sqsEndpoint: sqs.origin,
    s3Endpoint: s3.origin,
    outputs: template.outputs,
    credentialsFor: (roleArn) => iam.credentialsFor(roleArn),
    tokenFor: (user) => userPool.tokenFor(user),
    async sweepExpired() {
      buckets.expire(Date.now());
      await database.sweep(0);
      await deliveries.idle();
    },
    events: events.kept,
    eventsDelivered: () => events.delivered(),
    async runSchedules() {
      await Promise.all(schedules.map((schedule) => schedule.fire()));
    },
    queueLength: (queueUrl) => queues.lengthOf(queueUrl),
    bucketKeys: (bucketName) => buckets.keys(bucketName),
    expireObjects(asOf) {
      buckets.expire(asOf.getTime());
    },
    faults,
    retireInstances: (logicalId) => lambdas.retireIdle(logicalId),
    idle: () => deliveries.idle(),
  };
}

// The local resolver runtime is written from AWS's guides. This command lets anyone with an AWS
// account compare it with AppSync itself.

import { AppSyncClient, EvaluateCodeCommand } from "@aws-sdk/client-appsync";
import { createEvaluator } from "../../local/appsync/evaluate.js";
import type { HandlerCall } from "../../local/types.js";
import { differenceBetween } from "../check/resolvers/compare.js";
import { recordBundles } from "../check/resolvers/record.js";
import { counted, jsonLine, print, showProgress, survivePipes } from "../terminal.js";

export interface CheckResolversFlags {
  readonly json?: boolean;
  readonly timeout?: number;
}

interface Difference {
  readonly bundle: string;
  readonly handler?: HandlerCall["handler"];
  readonly reason: string;
}

const RUNTIME = { name: "APPSYNC_JS", runtimeVersion: "1.0.0" } as const;
/** Enough for the SDK to slow down to whatever rate AppSync allows. */
const MAX_ATTEMPTS = 8;

/** Fails at once if there are no credentials or no Region, which the SDK would find out only at the first call. */
async function connectToAppSync(seconds: number): Promise<AppSyncClient> {
  const requestHandler = { requestTimeout: seconds * 1000, throwOnRequestTimeout: true };
  const appsync = new AppSyncClient({ maxAttempts: MAX_ATTEMPTS, retryMode: "adaptive", requestHandler });
  await appsync.config.region().catch((cause: unknown) => {
    throw new Error("No AWS Region is set. Set AWS_REGION, or a profile that has one.", { cause });
  });
  await appsync.config.credentials();
  return appsync;
}

export async function run({ json, timeout = 60 }: CheckResolversFlags): Promise<void> {
  survivePipes();
  const appsync = await connectToAppSync(timeout);
  const evaluateHere = createEvaluator();
  showProgress("Recording contexts on a local stack…");
  const bundles = await recordBundles();

  async function compare(call: HandlerCall): Promise<string | undefined> {
    const { code, context, handler } = call;
    const before = evaluateHere(call);
    const remote = await appsync.send(
      new EvaluateCodeCommand({ runtime: RUNTIME, code, context, function: handler }),
    );
    // A recorded session can expire meanwhile, so AppSync need agree only with the local result
    // from before its call, or the one from after.
    return differenceBetween(before, remote) && differenceBetween(evaluateHere(call), remote);
  }

  const differences: Difference[] = [];
  for (const { name: bundle, calls } of bundles) {
    showProgress(`Checking ${bundle}…`);
    if (calls.length === 0) differences.push({ bundle, reason: "no context was recorded for it" });
    for (const call of calls) {
      const reason = await compare(call);
      const isKnown = differences.some((known) => known.bundle === bundle && known.handler === call.handler);
      if (reason && !isKnown) differences.push({ bundle, handler: call.handler, reason });
    }
  }
  showProgress("");
  appsync.destroy();

  const ok = differences.length === 0;
  const contexts = bundles.flatMap(({ calls }) => calls).length;
  if (!ok) process.exitCode = 1;
  if (json) return print(jsonLine({ ok, bundles: bundles.length, contexts, differences }));
  await print([
    ...differences.map(({ bundle, handler = "", reason }) => `differs  ${bundle} ${handler}: ${reason}`),
    `${counted(bundles.length, "bundle")}, ${counted(contexts, "context")}, ${counted(differences.length, "difference")}.`,
  ]);
}

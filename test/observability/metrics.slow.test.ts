import { expect, test } from "vitest";
import { readAssembly } from "../../local/template/assembly.js";
import { METRIC_NAMESPACE } from "../../model/metrics.js";
import { converse, down, newIds, rig } from "../client/support.js";
import { claimed } from "../handoffs/helpers.js";
import { FAULT } from "../privacy/support.js";
import { answered } from "../review/support.js";
import { newSession, projectPath, useStack } from "../support/index.js";
import { monitoringOf, type Watched } from "./watched.js";

const stack = useStack({ proxy: true });

const nameOf = ({ namespace, name, dimensions }: Watched) =>
  `${namespace} ${name} ${JSON.stringify(Object.entries(dimensions).sort())}`;

/** The metrics that CloudWatch would make of one record in its embedded format. */
const metricsIn = (record): Watched[] =>
  record._aws.CloudWatchMetrics.flatMap(({ Namespace, Dimensions, Metrics }) =>
    Metrics.filter(({ Name }) => typeof record[Name] === "number").flatMap(({ Name }) =>
      Dimensions.map((keys: string[]) => ({
        namespace: Namespace,
        name: Name,
        dimensions: Object.fromEntries(keys.map((key) => [key, record[key]])),
      })),
    ),
  );

test("a local run emits every custom metric that an alarm or dashboard reads, with its dimensions", async () => {
  const { metrics: watched } = monitoringOf(readAssembly(projectPath("dist/assembly")).source);
  const wanted = new Set(watched.filter(({ namespace }) => namespace === METRIC_NAMESPACE).map(nameOf));
  const { memory, api, sqs, metrics } = await rig(stack);
  const missing = () => {
    const logged = stack.logs
      .filter(({ line }) => line.startsWith('{"_aws"'))
      .map(({ line }) => JSON.parse(line));
    const emitted = [...metrics, ...logged].flatMap(metricsIn).map(nameOf);
    return [...wanted].filter((name) => !emitted.includes(name));
  };
  expect(missing().length).toBeGreaterThan(10);

  for (const ageHours of [0, 0.5, 2, 30]) {
    const sessionId = await newSession(stack.orchestrator);
    await stack.table.set(sessionId, "META", "created_at", Date.now() - ageHours * 3_600_000);
    await converse(memory, { sessionId }, 1);
    await stack.table.expire(sessionId);
  }
  await stack.stack.sweepExpired();

  const reply = { role: "ASSISTANT", content: "Hello", usage: { inputTokens: 9 } };
  await (await memory.open()).answer({ messageId: "m", text: "Hi" }, () => reply);

  const handoff = await claimed(stack);
  await stack.agent.releaseHandoff({ ...handoff, outcome: "RESOLVED" });
  await stack.orchestrator.rateHandoff({ ...handoff, rating: 5 });
  await stack.runSchedules();

  const { annotate } = await answered(stack);
  for (const vote of ["up", "down"]) await annotate({ vote });

  const erased = await newSession(stack.orchestrator);
  await stack.privacy.eraseSession({ sessionId: erased });
  api.fault = down;
  await converse(memory, newIds(), 1);
  await converse(memory, { sessionId: erased }, 1);
  sqs.fault = down;
  await expect(converse(memory, newIds(), 1)).rejects.toThrow();

  // An erasure that cannot finish.
  stack.proxy.intercept({ action: "BatchWriteItem", times: Infinity }, () => FAULT);
  const sessionId = await newSession(stack.orchestrator, { turns: [{ content: "hello" }] });
  await stack.privacy.eraseSession({ sessionId });

  await expect.poll(missing).toEqual([]);
});

// The real SDK, against a loopback server that plays AppSync's EvaluateCode with the local runtime.

import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { createEvaluator } from "../../local/appsync/evaluate.js";
import { listen, runCli } from "../support/index.js";
import { projectPath } from "../support/paths.js";

const evaluate = createEvaluator();

function replyTo({ code, context, function: handler }) {
  const outcome = evaluate({ code, context, handler });
  if ("error" in outcome) return { error: { message: outcome.error.message ?? "Not Authorized" } };
  return { evaluationResult: JSON.stringify(outcome.result), stash: JSON.stringify(outcome.stash) };
}

async function checkAgainst(answer, { env = {}, flags = ["--json"], status = 200 } = {}) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const request = await json(incoming);
    requests.push({ ...request, url: incoming.url, authorization: incoming.headers.authorization });
    const headers = status === 200 ? {} : { "x-amzn-errortype": "AccessDeniedException" };
    outgoing.writeHead(status, headers).end(JSON.stringify(answer(request)));
  });
  const { endpoint, stop } = await listen(server);
  onTestFinished(async () => void (await stop()));
  const run = await runCli(["check", "--resolvers", ...flags], {
    env: {
      AWS_ENDPOINT_URL_APPSYNC: endpoint,
      AWS_REGION: "ap-northeast-1",
      AWS_ACCESS_KEY_ID: "AKIDTEST",
      AWS_SECRET_ACCESS_KEY: "test",
      AWS_PROFILE: undefined,
      AWS_CONFIG_FILE: "/dev/null",
      ...env,
    },
  });
  return { ...run, requests };
}

test("sends every bundle, within EvaluateCode's limits, and passes when the answers agree", async () => {
  const { code, stdout, requests } = await checkAgainst(replyTo);
  const bundles = readdirSync(projectPath("dist/resolvers"), { recursive: true }).filter((file) =>
    file.endsWith(".js"),
  );

  expect(JSON.parse(stdout)).toEqual({
    ok: true,
    bundles: bundles.length,
    contexts: requests.length,
    differences: [],
  });
  expect(code).toBe(0);
  expect(new Set(requests.map((request) => request.code)).size).toBe(bundles.length);
  for (const request of requests) {
    expect(request).toMatchObject({ url: "/v1/dataplane-evaluatecode", runtime: { name: "APPSYNC_JS" } });
    expect(request.authorization).toContain("/ap-northeast-1/appsync/");
    expect(request.context.length).toBeLessThanOrEqual(28_000);
    expect(request.context).not.toMatch(/authorization/i);
  }
});

test("names each bundle on which AppSync disagrees, and how", async () => {
  const { code, stdout } = await checkAgainst(
    (request) => {
      if (request.code.includes("PutEvents")) {
        return { error: { message: "The code has errors.", codeErrors: [{ value: "TS2339" }] } };
      }
      const reply = JSON.stringify(replyTo(request));
      return JSON.parse(reply.replace(/(\d)(\d{12})-(?=\d{5}-)/g, "$1.$2E12-"));
    },
    { flags: [] },
  );
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^differs +events\/steps\/publishMove request: it fails on AppSync alone: .*TS2339$/m,
  );
  expect(stdout).toMatch(
    /^differs +turns\/steps\/putTurn request: result\.key\.\S+ is .*E12.* on AppSync, and /m,
  );
  expect(stdout).not.toContain("presence/setPresence");
});

test("says what is missing, or refused", async () => {
  const noRegion = await checkAgainst(replyTo, { env: { AWS_REGION: undefined } });
  expect(noRegion).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Set AWS_REGION"),
    requests: [],
  });

  const denied = await checkAgainst(() => ({ message: "Not allowed: appsync:EvaluateCode" }), {
    status: 403,
  });
  expect(denied).toMatchObject({ code: 1, stderr: expect.stringContaining("appsync:EvaluateCode") });
  expect(denied.requests).toHaveLength(1);
});

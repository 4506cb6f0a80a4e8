import { expect, test } from "vitest";
import { useStack } from "../support/index.js";
import { check, cli } from "./support.js";

const memory = useStack({ environment: { SETTLE_SECONDS: "1" } });

test("passes on a sound stack, named as the CDK names it, and leaves no text", async () => {
  const { graphqlUrl, region } = memory.outputs;
  const { accessKeyId, secretAccessKey } = memory.outputs.credentials.orchestrator;
  const env = {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_PROFILE: undefined,
    AWS_SESSION_TOKEN: undefined,
  };
  const { code, stdout } = await cli({ outputs: { graphqlUrl, region } }, ["check"], { env });

  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^passed +conversation\n(passed +\S+\n){11}skipped +erasure: .*privacy grant.\nThe API reported no request tokens/,
  );
  const [, sessionId] = /Session (\S+) is left, empty/.exec(stdout)!;
  expect((await memory.privacy.exportSession({ sessionId })).items).toMatchObject([
    { turns: [], summaries: [] },
  ]);
});

test("erases its conversation when it may", async () => {
  const { sessionId, ...report } = await check(memory);
  const steps =
    "conversation paging recall subscription append-and-load multi-turn-save exchange summary handoff customer attachment rewind erasure"
      .split(" ")
      .map((name) => ({
        name,
        status: "passed",
      }));
  expect(report).toEqual({ code: 0, ok: true, steps, leftover: "none", tokens: null });
  await expect(memory.orchestrator.session({ sessionId })).rejects.toMatchObject({
    errorType: "SessionNotFound",
  });
});

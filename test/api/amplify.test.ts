import { Amplify } from "aws-amplify";
import { generateClient } from "aws-amplify/api";
import { Hub } from "aws-amplify/utils";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { decodeJWT } from "aws-amplify/auth";
import { WebSocket } from "ws";
import { newSession, numberedTurns, operations, useStack } from "../support/index.js";

const memory = useStack();

/** Amplify forces wss://, and the local stack has no certificate. */
class LoopbackWebSocket extends WebSocket {
  constructor(url: string, protocols: string[]) {
    super(url.replace("wss://127.0.0.1", "ws://127.0.0.1"), protocols);
  }
}

beforeAll(() => {
  const { graphqlUrl, region, credentials, tokens } = memory.outputs;
  vi.stubGlobal("WebSocket", LoopbackWebSocket);
  Amplify.configure(
    { API: { GraphQL: { endpoint: graphqlUrl, region, defaultAuthMode: "iam" } } },
    {
      Auth: {
        tokenProvider: { getTokens: () => Promise.resolve({ accessToken: decodeJWT(tokens.supervisor) }) },
        credentialsProvider: {
          getCredentialsAndIdentityId: () => Promise.resolve({ credentials: credentials.orchestrator }),
          clearCredentialsAndIdentityId: () => undefined,
        },
      },
    },
  );
});

afterAll(() => vi.unstubAllGlobals());

const amplify = (authMode: "iam" | "userPool", field: string, args: object) =>
  generateClient().graphql({
    query: operations[field].document,
    variables: operations[field].variables(args),
    authMode,
  });

describe.each(["iam", "userPool"] as const)("aws-amplify with %s", (authMode) => {
  test("loads a context", async () => {
    const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(2) });

    expect(await amplify(authMode, "context", { sessionId })).toMatchObject({
      data: { context: { turns: numberedTurns(2) } },
    });
  });

  test("gets a typed error", async () => {
    await expect(amplify(authMode, "session", { sessionId: "unknown" })).rejects.toMatchObject({
      errors: [{ errorType: "SessionNotFound" }],
    });
  });

  test("subscribes, and receives a turn that Amplify appended", async () => {
    const sessionId = await newSession(memory.orchestrator);
    const seen: unknown[] = [];
    const hubEvents: string[] = [];
    onTestFinished(Hub.listen("api", ({ payload }) => hubEvents.push(payload.event)));
    const subscription = amplify(authMode, "onTurn", { sessionId }).subscribe({
      next: (event: unknown) => seen.push(event),
      error: (error: unknown) => seen.push(error),
    });
    onTestFinished(() => subscription.unsubscribe());
    await expect.poll(() => hubEvents).toContain("Subscription ack");

    const { data } = await amplify("iam", "appendTurn", {
      sessionId,
      responseId: "r1",
      role: "USER",
      content: "こんにちは",
    });
    await expect.poll(() => seen).toEqual([{ data: { onTurn: data.appendTurn } }]);
  });
});

// Type-checks each TypeScript block of the manual against the source.

import ts from "typescript";
import { expect, test } from "vitest";
import { projectPath } from "../support/paths.js";
import { blocksOf, docs, examples, partsOf, read } from "./pages.js";

/** What a block may use without saying where it comes from. */
const GIVEN = `
import type * as Bedrock from "@aws-sdk/client-bedrock-runtime";
import type * as Cdk from "aws-cdk-lib";
import type * as Client from "manga-memory/client";

declare global {
  type Chat = Client.Chat;
  type CfnAlarm = Cdk.aws_cloudwatch.CfnAlarm;
  type Scope = Cdk.Stack;
  const { MemoryClient, isLost, isMemoryError }: typeof Client;
  const { ConverseCommand, ConverseStreamCommand }: typeof Bedrock;
  const { ConversationMemory }: typeof import("manga-memory/cdk");
  const { Rule }: typeof Cdk.aws_events;
  const { LambdaFunction }: typeof Cdk.aws_events_targets;
  const { UserPool }: typeof Cdk.aws_cognito;
  const memory: Client.MemoryClient, chat: Chat, turn: Client.Turn, respond: Client.Respond;
  const sessionId: string, customerId: string, messageId: string, text: string, bytes: Uint8Array;
  const bedrock: Bedrock.BedrockRuntimeClient, toolConfig: Bedrock.ToolConfiguration;
  const modelId: string, system: string, tableName: string, handoffId: string;
  const chatFunction: Cdk.aws_lambda.Function, relayFunction: Cdk.aws_lambda.Function;
  const usStack: Cdk.Stack, euStack: Cdk.Stack, certificate: Cdk.aws_certificatemanager.ICertificate;
  function send(text: string): Promise<void>;
  function post(userId: string, text: string): Promise<void>;
  function runTool(call: Bedrock.ToolUseBlock): Promise<Bedrock.ToolResultBlock>;
  function callModel(exchange: Client.Exchange): Promise<string>;
  function signedInUser(request: Request): Promise<{ id: string } | undefined>;
  function render(messages: readonly object[]): void;
}`;

function moduleOf(block: string) {
  const { imports, body } = partsOf(block);
  return `${imports}export async function example(this: Scope) {\n${body}}`;
}

/** The errors in `files`, which exist only in memory. */
function typeErrors(files: Map<string, string>) {
  const { config } = ts.readConfigFile(projectPath("tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, projectPath());
  // A reader's project is strict, but seldom this strict.
  options.noUncheckedIndexedAccess = false;
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...files.keys()], options, host);
  return [...files.keys()]
    .map((path) => program.getSourceFile(path)!)
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map((diagnostic) => ts.formatDiagnostic(diagnostic, host));
}

test("each block is a tested example as it stands, or compiles", () => {
  const tested = examples.map(read);
  const modules = ["README.md", ...docs].flatMap((page) =>
    blocksOf(page, "ts")
      .map((block, at) => ({ block, path: projectPath(`${page}.${at + 1}.ts`) }))
      .filter(({ block }) => !tested.includes(block))
      .map(({ block, path }) => [path, moduleOf(block)] as const),
  );
  const wrong = [projectPath("wrong.ts"), moduleOf("await memory.open({ session: 1 });")] as const;

  const errors = typeErrors(new Map([[projectPath("given.ts"), GIVEN], ...modules, wrong]));

  expect(errors).toEqual([expect.stringMatching(/^wrong\.ts.*'session'/)]);
});

// The chat on a Lambda function URL, which streams. stack.ts deploys it.

import { streamHandle } from "@hono/aws-lambda";
import { MemoryClient } from "manga-memory/client";
import { chatApp } from "./app.js";
import { bedrockModel, scriptedModel } from "./model.js";

const { BEDROCK_MODEL_ID } = process.env;

export const handler = streamHandle(
  chatApp(new MemoryClient(), BEDROCK_MODEL_ID ? bedrockModel(BEDROCK_MODEL_ID) : scriptedModel),
);

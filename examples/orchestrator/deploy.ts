// npm run build && npx cdk deploy --app "npx tsx examples/orchestrator/deploy.ts"

import { App } from "aws-cdk-lib";
import { ChatStack } from "./stack.js";

new ChatStack(new App(), "MangaChat", { modelId: process.env.BEDROCK_MODEL_ID });

import { App } from "aws-cdk-lib";
import { parseConfig } from "./config.js";
import { addStacks } from "./deployment.js";

const app = new App();
try {
  addStacks(app, parseConfig(app.node.tryGetContext("memory")));
} catch (error) {
  // A wrong setting needs no stack trace, unless the CLI was given --debug.
  if (process.env.CDK_DEBUG) throw error;
  console.error((error as Error).message);
  process.exit(1);
}

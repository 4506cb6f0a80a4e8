// The local stack's on-disk DynamoDB engine as a process of its own, so that a proxy can stand before it.

import { openDataFolder } from "../../../local/data-folder.js";
import { embeddedEngine } from "../../../local/dynamodb/engine.js";
import { awsEndpoint } from "../../../local/http/aws-endpoint.js";

const engine = await embeddedEngine(await openDataFolder(process.argv[2]), console.error);
engine.listener!.serve(awsEndpoint(({ action, input }) => engine.send(action, input)));
console.log(`${engine.endpoint} is ready`);

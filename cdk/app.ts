import { App } from "aws-cdk-lib";
import { MemoryStack } from "./stack.js";

new MemoryStack(new App(), "MangaMemory");

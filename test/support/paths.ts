import { resolve } from "node:path";
import { packageRoot } from "../../cli/package.js";

export const projectPath = (...parts: string[]) => resolve(packageRoot, ...parts);

import { readFileSync } from "node:fs";
import { projectPath } from "./paths.js";

/** The properties of each resource of one type in the built template, with its `logicalId`. */
export function resourcesOf(type: string) {
  const { Resources } = JSON.parse(readFileSync(projectPath("dist/assembly/template.json"), "utf8"));
  return Object.keys(Resources)
    .filter((logicalId) => Resources[logicalId].Type === type)
    .map((logicalId) => ({ logicalId, ...Resources[logicalId].Properties }));
}

// Attaches the prebuilt resolvers to the API, as their manifest says.

import { readFileSync } from "node:fs";
import {
  AppsyncFunction,
  CfnFunctionConfiguration,
  CfnResolver,
  Code,
  FunctionRuntime,
  type GraphqlApi,
  ResolverMetricsConfig,
} from "aws-cdk-lib/aws-appsync";
import { type FieldName, parentTypeOf } from "../../model/documents.js";
import type { ResolverManifest, SourceCall } from "../../model/resolver-manifest.js";
import { packageFile } from "../package-files.js";
import type { Sources } from "./sources.js";

/** AppSync can refuse a change while it makes another, and a refusal fails the whole deployment. */
const CHANGES_AT_ONCE = 3;

/** An asset, since inline the bundles would take over half of the 1 MB that a stack's template may have. */
function bundleOf(file: string): { code: Code; runtime: FunctionRuntime } {
  const code = Code.fromAsset(packageFile("dist", "resolvers", `${file}.js`));
  return { code, runtime: FunctionRuntime.JS_1_0_0 };
}

/** Pipelines share functions, but a step that one repeats gets a function for each use. */
function functionsFor(api: GraphqlApi, sources: Sources, steps: readonly SourceCall[]): AppsyncFunction[] {
  return steps.map(({ file, source }, index) => {
    const use = steps.slice(0, index + 1).filter((step) => step.file === file).length;
    const dataSource = sources[source];
    const name = `${file.replace("/steps/", "_")}_${dataSource.node.id}${use > 1 ? use : ""}`;
    const existing = api.node.tryFindChild(name) as AppsyncFunction | undefined;
    return existing ?? new AppsyncFunction(api, name, { api, name, dataSource, ...bundleOf(file) });
  });
}

/**
 * Makes each resolver and function wait for an earlier one. A function is added before any resolver
 * that uses it, so no cycle forms.
 */
function limitChangesAtOnce(api: GraphqlApi): void {
  const resources = api.node
    .findAll()
    .filter((child) => child instanceof CfnResolver || child instanceof CfnFunctionConfiguration);
  resources.forEach((resource, index) => resources[index + CHANGES_AT_ONCE]?.node.addDependency(resource));
}

export function addResolvers(api: GraphqlApi, sources: Sources): void {
  const manifest = JSON.parse(
    readFileSync(packageFile("dist", "resolvers", "manifest.json"), "utf8"),
  ) as ResolverManifest;
  for (const [fieldName, resolver] of Object.entries(manifest)) {
    const typeName = parentTypeOf(fieldName as FieldName);
    // The id comes from the field alone: a resolver whose logical id changes fails to deploy.
    api.createResolver(`${typeName}-${fieldName}`, {
      typeName,
      fieldName,
      metricsConfig: ResolverMetricsConfig.ENABLED,
      ...bundleOf(resolver.file),
      ...("steps" in resolver
        ? { pipelineConfig: functionsFor(api, sources, resolver.steps) }
        : { dataSource: sources[resolver.source] }),
    });
  }
  limitChangesAtOnce(api);
}

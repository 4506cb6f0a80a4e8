import { readFileSync } from "node:fs";
import {
  AppsyncFunction,
  AuthorizationType,
  Code,
  DataSourceLevelMetricsBehavior,
  Definition,
  FieldLogLevel,
  OperationLevelMetricsConfig,
  ResolverLevelMetricsBehavior,
  ResolverMetricsConfig,
  FunctionRuntime,
  GraphqlApi,
  type BaseDataSource,
  type CfnGraphQLApi,
} from "aws-cdk-lib/aws-appsync";
import type { IUserPool } from "aws-cdk-lib/aws-cognito";
import { CfnWebACLAssociation } from "aws-cdk-lib/aws-wafv2";
import type { Construct } from "constructs";
import { acknowledge } from "../acknowledge.js";
import type { Logs } from "../logs.js";
import { packageFile } from "../package-files.js";
import { addApiRole } from "./sources.js";

/** A file of resolvers/, without its extension, and the data source that it talks to. */
export interface Step {
  readonly file: string;
  readonly source: BaseDataSource;
}

type FieldPath = `${"Query" | "Mutation" | "Subscription"}.${string}`;

export interface MemoryApiProps {
  readonly name: string;
  readonly userPool: IUserPool;
  readonly settings: Record<string, string>;
  readonly logs: Logs;
  readonly webAclArn?: string;
}

/** No operation of ours is deeper than 5. The rest is room for the standard introspection query. */
const MAX_QUERY_DEPTH = 16;

function bundleOf(file: string): { code: Code; runtime: FunctionRuntime } {
  const code = readFileSync(packageFile("dist", "resolvers", `${file}.js`), "utf8");
  return { code: Code.fromInline(code), runtime: FunctionRuntime.JS_1_0_0 };
}

/** The GraphQL API, and the means to attach the prebuilt resolvers to it. */
export class MemoryApi extends GraphqlApi {
  constructor(scope: Construct, id: string, props: MemoryApiProps) {
    super(scope, id, {
      name: props.name,
      definition: Definition.fromFile(packageFile("dist", "resolvers", "schema.graphql")),
      // With Cognito as the default, every signed-in user would reach any field left undecorated.
      authorizationConfig: {
        defaultAuthorization: { authorizationType: AuthorizationType.IAM },
        additionalAuthorizationModes: [
          { authorizationType: AuthorizationType.USER_POOL, userPoolConfig: { userPool: props.userPool } },
        ],
      },
      environmentVariables: props.settings,
      queryDepthLimit: MAX_QUERY_DEPTH,
      xrayEnabled: true,
      // A resolver's error is an HTTP 200, which the free metrics do not show.
      enhancedMetricsConfig: {
        resolverLevelMetricsBehavior: ResolverLevelMetricsBehavior.PER_RESOLVER_METRICS,
        dataSourceLevelMetricsBehavior: DataSourceLevelMetricsBehavior.PER_DATA_SOURCE_METRICS,
        operationLevelMetricsConfig: OperationLevelMetricsConfig.DISABLED,
      },
    });
    this.logErrors(props.logs);
    if (props.webAclArn !== undefined) {
      new CfnWebACLAssociation(this, "WebAcl", { resourceArn: this.arn, webAclArn: props.webAclArn });
    }
  }

  /** Resolves a field with one call to a data source. */
  addUnit(field: FieldPath, step: Step): void {
    this.addField(field, { ...bundleOf(step.file), dataSource: step.source });
  }

  /** Resolves a field with steps that run in order, between the two handlers in `file`. */
  addPipeline(field: FieldPath, file: string, steps: Step[]): void {
    const pipelineConfig = steps.map((step, index) => {
      const earlierUses = steps.slice(0, index).filter((earlier) => earlier === step).length;
      return this.functionFor(step, earlierUses);
    });
    this.addField(field, { ...bundleOf(file), pipelineConfig });
  }

  /** Avoids the CDK's `logConfig` prop, whose custom resource makes a log group that cannot take a key. */
  private logErrors(logs: Logs): void {
    const role = addApiRole(this, "Logs");
    logs.add(this, "Logs", role, `/aws/appsync/apis/${this.apiId}`);
    const api = this.node.defaultChild as CfnGraphQLApi;
    api.logConfig = {
      cloudWatchLogsRoleArn: role.roleArn,
      fieldLogLevel: FieldLogLevel.ERROR,
      excludeVerboseContent: true,
    };
    acknowledge(api, "ASC3", "Errors are logged. The rule also wants verbose content, which holds messages.");
  }

  /** The id comes from the field alone: a resolver whose logical id changes fails to deploy. */
  private addField(
    field: FieldPath,
    props: Omit<Parameters<GraphqlApi["createResolver"]>[1], "typeName" | "fieldName">,
  ): void {
    const [typeName, fieldName] = field.split(".") as [string, string];
    this.createResolver(`${typeName}-${fieldName}`, {
      typeName,
      fieldName,
      metricsConfig: ResolverMetricsConfig.ENABLED,
      ...props,
    });
  }

  /** Pipelines share functions, but a step that one repeats gets a function for each use. */
  private functionFor({ file, source }: Step, earlierUses: number): AppsyncFunction {
    const use = earlierUses > 0 ? String(earlierUses + 1) : "";
    const name = `${file.replace("/steps/", "_")}_${source.node.id}${use}`;
    const existing = this.node.tryFindChild(name) as AppsyncFunction | undefined;
    return (
      existing ?? new AppsyncFunction(this, name, { api: this, name, dataSource: source, ...bundleOf(file) })
    );
  }
}

import {
  AuthorizationType,
  DataSourceLevelMetricsBehavior,
  Definition,
  FieldLogLevel,
  OperationLevelMetricsConfig,
  ResolverLevelMetricsBehavior,
  GraphqlApi,
  SchemaFile,
  type CfnGraphQLApi,
} from "aws-cdk-lib/aws-appsync";
import type { IUserPool } from "aws-cdk-lib/aws-cognito";
import { ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { CfnWebACLAssociation } from "aws-cdk-lib/aws-wafv2";
import type { Construct } from "constructs";
import type { Groups } from "../../model/groups.js";
import { acknowledge } from "../acknowledge.js";
import { withGroups } from "../groups.js";
import type { Logs } from "../logs.js";
import { packageFile } from "../package-files.js";
import { addApiRole } from "./sources.js";

export interface MemoryApiProps {
  readonly name: string;
  readonly userPool: IUserPool;
  readonly groups: Groups;
  readonly settings: Record<string, string>;
  readonly logs: Logs;
  readonly tracing: boolean;
  readonly webAclArn?: string;
}

/** No operation of ours is deeper than 5. The rest is room for the standard introspection query. */
const MAX_QUERY_DEPTH = 16;

function schemaFor(groups: Groups): Definition {
  const schema = SchemaFile.fromAsset(packageFile("dist", "resolvers", "schema.graphql"));
  schema.definition = withGroups(schema.definition, groups);
  return Definition.fromSchema(schema);
}

/** The GraphQL API, before its data sources and resolvers are added. */
export class MemoryApi extends GraphqlApi {
  constructor(scope: Construct, id: string, props: MemoryApiProps) {
    super(scope, id, {
      name: props.name,
      definition: schemaFor(props.groups),
      // With Cognito as the default, every signed-in user would reach any field left undecorated.
      authorizationConfig: {
        defaultAuthorization: { authorizationType: AuthorizationType.IAM },
        additionalAuthorizationModes: [
          { authorizationType: AuthorizationType.USER_POOL, userPoolConfig: { userPool: props.userPool } },
        ],
      },
      environmentVariables: props.settings,
      queryDepthLimit: MAX_QUERY_DEPTH,
      xrayEnabled: props.tracing,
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

  /**
   * Adds the Lambda authorizer by hand. Without a feature flag, the CDK's own way lets any AppSync
   * API invoke the function.
   */
  addAuthorizer(authorizer: IFunction, tokenPattern: string): void {
    const api = this.node.defaultChild as CfnGraphQLApi;
    api.additionalAuthenticationProviders = [
      ...(api.additionalAuthenticationProviders as CfnGraphQLApi.AdditionalAuthenticationProviderProperty[]),
      {
        authenticationType: AuthorizationType.LAMBDA,
        lambdaAuthorizerConfig: {
          authorizerUri: authorizer.functionArn,
          identityValidationExpression: tokenPattern,
        },
      },
    ];
    authorizer.addPermission("Authorizer", {
      principal: new ServicePrincipal("appsync.amazonaws.com"),
      sourceArn: this.arn,
    });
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
}

/** The CloudFormation properties that the local AppSync reads. */

export interface LambdaAuthorizerConfig {
  readonly AuthorizerUri: string;
  readonly AuthorizerResultTtlInSeconds?: number;
  readonly IdentityValidationExpression?: string;
}

interface AuthenticationProvider {
  readonly AuthenticationType: string;
  readonly LambdaAuthorizerConfig?: LambdaAuthorizerConfig;
}

export interface ApiProperties extends AuthenticationProvider {
  readonly AdditionalAuthenticationProviders?: readonly AuthenticationProvider[];
  readonly EnvironmentVariables?: Readonly<Record<string, string>>;
  readonly IntrospectionConfig?: "ENABLED" | "DISABLED";
  readonly QueryDepthLimit?: number;
  readonly ResolverCountLimit?: number;
  readonly LogConfig?: { readonly FieldLogLevel?: string; readonly ExcludeVerboseContent?: boolean };
}

export interface SchemaProperties {
  readonly Definition?: string;
}

export interface DataSourceProperties {
  readonly Name: string;
  readonly Type: string;
  readonly ServiceRoleArn?: string;
  readonly DynamoDBConfig?: { readonly TableName: string };
  readonly EventBridgeConfig?: { readonly EventBusArn: string };
  readonly LambdaConfig?: { readonly LambdaFunctionArn: string };
}

export interface FunctionProperties {
  readonly DataSourceName?: string;
  readonly Code?: string;
}

export interface ResolverProperties extends FunctionProperties {
  readonly TypeName: string;
  readonly FieldName: string;
  readonly Kind?: "UNIT" | "PIPELINE";
  readonly PipelineConfig?: { readonly Functions: readonly string[] };
}

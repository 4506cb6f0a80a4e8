import { RemovalPolicy, type Duration } from "aws-cdk-lib";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Architecture, Code, Function, Runtime } from "aws-cdk-lib/aws-lambda";
import { LogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import { packageFile } from "./package-files.js";

export interface FunctionSpec {
  /** The name of its file in lambda/handlers. */
  readonly bundle: string;
  readonly description: string;
  readonly timeout: Duration;
  /** @default 512 */
  readonly memorySize?: number;
  readonly environment?: Record<string, string>;
}

/** Makes the construct's Lambdas, all alike: each with a role and a log group of its own. */
export class Functions extends Construct {
  constructor(
    scope: Construct,
    id: string,
    private readonly settings: Record<string, string>,
  ) {
    super(scope, id);
  }

  add(id: string, spec: FunctionSpec): Function {
    const role = new Role(this, `${id}Role`, { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
    const logGroup = new LogGroup(this, `${id}Logs`, {
      retention: RetentionDays.ONE_MONTH,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    logGroup.grantWrite(role);
    return new Function(this, id, {
      description: spec.description,
      code: Code.fromAsset(packageFile("dist", "lambda", spec.bundle)),
      handler: "index.handler",
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize: spec.memorySize ?? 512,
      timeout: spec.timeout,
      environment: { ...this.settings, ...spec.environment },
      role,
      logGroup,
    });
  }
}

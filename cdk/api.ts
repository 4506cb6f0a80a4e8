import { readFileSync } from "node:fs";
import {
  AppsyncFunction,
  AuthorizationType,
  Code,
  Definition,
  DynamoDbDataSource,
  FunctionRuntime,
  GraphqlApi,
  type BaseDataSource,
} from "aws-cdk-lib/aws-appsync";
import type { IUserPool } from "aws-cdk-lib/aws-cognito";
import type { ITableV2 } from "aws-cdk-lib/aws-dynamodb";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { Construct } from "constructs";
import { packageFile } from "./package-files.js";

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
}

function bundleOf(file: string): { code: Code; runtime: FunctionRuntime } {
  const code = readFileSync(packageFile("dist", "resolvers", `${file}.js`), "utf8");
  return { code: Code.fromInline(code), runtime: FunctionRuntime.JS_1_0_0 };
}

/** The GraphQL API, and the means to attach the prebuilt resolvers to it. */
export class MemoryApi extends GraphqlApi {
  constructor(scope: Construct, id: string, props: MemoryApiProps) {
    super(scope, id, {
      name: props.name,
      definition: Definition.fromFile(packageFile("schema.graphql")),
      // With Cognito as the default, every signed-in user would reach any field left undecorated.
      authorizationConfig: {
        defaultAuthorization: { authorizationType: AuthorizationType.IAM },
        additionalAuthorizationModes: [
          { authorizationType: AuthorizationType.USER_POOL, userPoolConfig: { userPool: props.userPool } },
        ],
      },
      environmentVariables: props.settings,
    });
  }

  /** Unlike `addDynamoDbDataSource`, which would grant Scan, this grants `actions` alone. */
  addTableSource(id: string, table: ITableV2, actions: string[]): BaseDataSource {
    const role = new Role(this, `${id}Role`, { assumedBy: new ServicePrincipal("appsync.amazonaws.com") });
    table.grant(role, ...actions);
    return new DynamoDbDataSource(this, id, { api: this, table, serviceRole: role.withoutPolicyUpdates() });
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

  /** The id comes from the field alone: a resolver whose logical id changes fails to deploy. */
  private addField(
    field: FieldPath,
    props: Omit<Parameters<GraphqlApi["createResolver"]>[1], "typeName" | "fieldName">,
  ): void {
    const [typeName, fieldName] = field.split(".") as [string, string];
    this.createResolver(`${typeName}-${fieldName}`, { typeName, fieldName, ...props });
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

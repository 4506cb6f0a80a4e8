import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startLocalStack } from "../../../local/index.js";
import { headersFor, type Identity } from "../../support/identity.js";
import { subscribe } from "../../support/subscriber.js";

/** The bodies of a bundle's two handlers, and what stands above them. */
export interface Code {
  readonly request?: string;
  readonly response?: string;
  readonly prelude?: string;
  readonly source?: "None" | "Table" | "Lambda";
}

export interface Blueprint {
  readonly schema: string;
  /** By `Type.field`. One with `steps` is a pipeline. */
  readonly resolvers?: Record<string, Code & { readonly steps?: Code[] }>;
  readonly api?: object;
  /** What the caller `limited` is granted, as `Type/fields/field`. */
  readonly limitedTo?: string[];
  /** The body of an async Lambda handler that takes `event`. */
  readonly lambda?: string;
  /** Makes that Lambda the API's authorizer, with this `LambdaAuthorizerConfig`. */
  readonly authorizer?: object;
  /** The service that may call the authorizer, by default AppSync. */
  readonly authorizerCaller?: string;
}

export type TestApi = Awaited<ReturnType<typeof startApi>>;

/** A resolver that gives the value of an expression. */
export const returning = (expression: string): Code => ({ response: `return ${expression};` });

/** A resolver that sends its `request` argument to a data source, and reports what came back. */
export const relayTo = (source: Code["source"]): Code => ({
  source,
  request: "return ctx.args.request;",
  response: "return ctx.error ? { result: ctx.result, error: ctx.error } : { result: ctx.result };",
});

const arnOf = (logicalId: string) => ({ "Fn::GetAtt": [logicalId, "Arn"] });

function bundle({ prelude = "", request = "return {};", response = "return ctx.result;" }: Code) {
  return `import { util, runtime } from "@aws-appsync/utils";
    import { extensions, util as util2 } from "@aws-appsync/utils";
    ${prelude}
    function request(ctx) { ${request} }
    function response2(ctx) { ${response} }
    export { request, response2 as response };`;
}

function role(Action: string[], Resource: unknown) {
  const PolicyDocument = { Statement: [{ Effect: "Allow", Action, Resource }] };
  return { Type: "AWS::IAM::Role", Properties: { Policies: [{ PolicyDocument }] } };
}

function templateOf({
  schema,
  resolvers = {},
  api,
  limitedTo = [],
  lambda,
  authorizer,
  authorizerCaller,
}: Blueprint) {
  const Resources: Record<string, object> = {
    Admin: role(["appsync:GraphQL"], "*"),
    Limited: role(
      ["appsync:GraphQL"],
      limitedTo.map((field) => ({ "Fn::Join": ["", [arnOf("Api"), `/types/${field}`]] })),
    ),
    Service: role(["dynamodb:*", "lambda:InvokeFunction"], "*"),
  };
  const add = (logicalId: string, type: string, Properties: object) => {
    Resources[logicalId] = { Type: `AWS::${type}`, Properties };
  };
  const addSource = (Name: string, Type: string, config?: object) => {
    add(`${Name}Source`, "AppSync::DataSource", { Name, Type, ServiceRoleArn: arnOf("Service"), ...config });
  };

  add("Api", "AppSync::GraphQLApi", {
    AuthenticationType: "AWS_IAM",
    AdditionalAuthenticationProviders: [
      { AuthenticationType: "AMAZON_COGNITO_USER_POOLS" },
      ...(authorizer
        ? [
            {
              AuthenticationType: "AWS_LAMBDA",
              LambdaAuthorizerConfig: { AuthorizerUri: arnOf("Lambda"), ...authorizer },
            },
          ]
        : []),
    ],
    ...api,
  });
  if (authorizer) {
    add("Permission", "Lambda::Permission", {
      Action: "lambda:InvokeFunction",
      FunctionName: arnOf("Lambda"),
      Principal: authorizerCaller ?? "appsync.amazonaws.com",
      SourceArn: arnOf("Api"),
    });
  }
  add("Schema", "AppSync::GraphQLSchema", { Definition: schema });
  add("Table", "DynamoDB::Table", {
    KeySchema: [
      { AttributeName: "pk", KeyType: "HASH" },
      { AttributeName: "sk", KeyType: "RANGE" },
    ],
    AttributeDefinitions: ["pk", "sk"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
  });
  addSource("None", "NONE");
  addSource("Table", "AMAZON_DYNAMODB", { DynamoDBConfig: { TableName: { Ref: "Table" } } });
  if (lambda) {
    add("Lambda", "Lambda::Function", {
      Code: { S3Key: "lambda.zip" },
      Handler: "index.handler",
      Runtime: "nodejs22.x",
      Role: arnOf("Service"),
      Timeout: 120,
    });
    addSource("Lambda", "AWS_LAMBDA", { LambdaConfig: { LambdaFunctionArn: arnOf("Lambda") } });
  }

  const unit = (code: Code) => ({ Code: bundle(code), DataSourceName: code.source ?? "None" });
  for (const [field, { steps, ...code }] of Object.entries(resolvers)) {
    const [TypeName, FieldName] = field.split(".");
    const logicalId = field.replace(".", "");
    const Functions = steps?.map((step, index) => {
      add(`${logicalId}${index}`, "AppSync::FunctionConfiguration", unit(step));
      return { "Fn::GetAtt": [`${logicalId}${index}`, "FunctionId"] };
    });
    const kind = Functions
      ? { Kind: "PIPELINE", Code: bundle(code), PipelineConfig: { Functions } }
      : unit(code);
    add(logicalId, "AppSync::Resolver", { TypeName, FieldName, ...kind });
  }
  return { Resources, Outputs: { Admin: { Value: arnOf("Admin") }, Limited: { Value: arnOf("Limited") } } };
}

/** Runs a small template on the local stack. Calls are made as a role with every grant, unless told. */
export async function startApi(blueprint: Blueprint) {
  const folder = await mkdtemp(join(tmpdir(), "appsync-"));
  const removeFolder = () => rm(folder, { recursive: true, force: true });
  await mkdir(join(folder, "lambda"));
  await writeFile(
    join(folder, "lambda/index.mjs"),
    `export async function handler(event) { ${blueprint.lambda ?? ""} }`,
  );
  await writeFile(join(folder, "assets.json"), JSON.stringify({ "lambda.zip": "lambda" }));
  await writeFile(join(folder, "template.json"), JSON.stringify(templateOf(blueprint)));

  const logs: string[] = [];
  const stack = await startLocalStack({
    assemblyDir: folder,
    dataDir: join(folder, "data"),
    port: 0,
    log: (_source, line) => logs.push(line),
  }).catch(async (error: unknown) => {
    await removeFolder();
    throw error;
  });
  const endpoint = { graphqlUrl: `${stack.origin}/graphql`, region: stack.region };
  const admin = { credentials: stack.credentialsFor(stack.outputs.Admin) };

  async function post(body: string, identity: Identity = admin) {
    const headers = await headersFor(endpoint, identity, body);
    const response = await fetch(endpoint.graphqlUrl, { method: "POST", headers, body });
    return { status: response.status, ...JSON.parse(await response.text()) };
  }
  const request = (query: string, variables?: object, identity?: Identity) =>
    post(JSON.stringify({ query, variables }), identity);

  return {
    ...endpoint,
    logs,
    admin,
    limited: { credentials: stack.credentialsFor(stack.outputs.Limited) },
    user: async (...groups: string[]) => ({ token: await stack.tokenFor({ username: "mika", groups }) }),
    post,
    request,
    /** The parsed value of a query's only field, which is AWSJSON. Throws the first error. */
    async json(query: string, variables?: object, identity?: Identity) {
      const { data, errors } = await request(query, variables, identity);
      if (errors) throw new Error(`${errors[0].errorType}: ${errors[0].message}`);
      return JSON.parse(String(Object.values(data)[0]));
    },
    subscribe: (query: string, identity: Identity = admin) => subscribe(endpoint, identity, query, {}),
    stop: () => stack.stop().then(removeFolder),
  };
}

import { createHash } from "node:crypto";

export const REGION = "us-east-1";
/** fauxqs knows no other account. */
export const ACCOUNT_ID = "000000000000";

/** Where this run's services listen. */
export interface Endpoints {
  readonly origin: string;
  readonly sqs: string;
  readonly s3: string;
}

/** A resource's attributes, as `Fn::GetAtt` gives them, and under `Ref` what `Ref` gives. */
export type Identity = Readonly<Record<string, string>> & { readonly Ref: string };

/** Gives a resolved property of the resource, if it is set. */
type Property = (name: string) => string | undefined;

function arn(service: string, resource: string): string {
  return `arn:aws:${service}:${REGION}:${ACCOUNT_ID}:${resource}`;
}

function stableId(logicalId: string, length: number): string {
  return createHash("sha256").update(logicalId).digest("hex").slice(0, length);
}

/** Names a resource as AWS would. Types that do not run here get a placeholder. */
export function identify(type: string, logicalId: string, property: Property, at: Endpoints): Identity {
  const id = stableId(logicalId, 26);
  const inApi = (path: string): string => arn("appsync", `apis/${property("ApiId") ?? ""}/${path}`);
  switch (type) {
    case "AWS::AppSync::GraphQLApi": {
      const Arn = arn("appsync", `apis/${id}`);
      const RealtimeUrl = `${at.origin.replace("http", "ws")}/graphql/realtime`;
      return { Ref: Arn, Arn, ApiId: id, GraphQLUrl: `${at.origin}/graphql`, RealtimeUrl };
    }
    case "AWS::AppSync::DataSource": {
      const Name = property("Name") ?? logicalId;
      return { Ref: inApi(`datasources/${Name}`), DataSourceArn: inApi(`datasources/${Name}`), Name };
    }
    case "AWS::AppSync::FunctionConfiguration": {
      const FunctionArn = inApi(`functions/${id}`);
      return { Ref: FunctionArn, FunctionArn, FunctionId: id, Name: property("Name") ?? logicalId };
    }
    case "AWS::DynamoDB::GlobalTable":
    case "AWS::DynamoDB::Table": {
      const name = property("TableName") ?? logicalId;
      const Arn = arn("dynamodb", `table/${name}`);
      return { Ref: name, Arn, StreamArn: `${Arn}/stream/1970-01-01T00:00:00.000` };
    }
    case "AWS::Events::EventBus": {
      const Name = property("Name") ?? logicalId;
      return { Ref: Name, Name, Arn: arn("events", `event-bus/${Name}`) };
    }
    case "AWS::Events::Rule": {
      const name = property("Name") ?? logicalId;
      return { Ref: name, Arn: arn("events", `rule/${name}`) };
    }
    case "AWS::IAM::Role": {
      const name = property("RoleName") ?? logicalId;
      return { Ref: name, Arn: `arn:aws:iam::${ACCOUNT_ID}:role/${name}` };
    }
    case "AWS::IAM::ManagedPolicy": {
      const PolicyArn = `arn:aws:iam::${ACCOUNT_ID}:policy/${property("ManagedPolicyName") ?? logicalId}`;
      return { Ref: PolicyArn, PolicyArn };
    }
    case "AWS::Lambda::Function": {
      const name = property("FunctionName") ?? logicalId;
      return { Ref: name, Arn: arn("lambda", `function:${name}`) };
    }
    case "AWS::S3::Bucket": {
      const name = property("BucketName") ?? `${logicalId.slice(0, 50).toLowerCase()}-${id.slice(0, 12)}`;
      const { host } = new URL(at.s3);
      return { Ref: name, Arn: `arn:aws:s3:::${name}`, DomainName: host, RegionalDomainName: host };
    }
    case "AWS::SQS::Queue": {
      const QueueName =
        property("QueueName") ?? logicalId + (property("FifoQueue") === "true" ? ".fifo" : "");
      const QueueUrl = `${at.sqs}/${ACCOUNT_ID}/${QueueName}`;
      return { Ref: QueueUrl, QueueUrl, QueueName, Arn: arn("sqs", QueueName) };
    }
    case "AWS::SecretsManager::Secret": {
      const Id = arn("secretsmanager", `secret:${property("Name") ?? logicalId}-${id.slice(0, 6)}`);
      return { Ref: Id, Id };
    }
    case "AWS::Cognito::UserPool": {
      const poolId = `${REGION}_${id.slice(0, 9)}`;
      return { Ref: poolId, UserPoolId: poolId, Arn: arn("cognito-idp", `userpool/${poolId}`) };
    }
    case "AWS::Cognito::UserPoolClient":
      return { Ref: id, ClientId: id };
    default:
      return { Ref: logicalId, Arn: arn(type.split("::")[1]?.toLowerCase() ?? "local", logicalId) };
  }
}

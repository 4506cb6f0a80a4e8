import { expect, test } from "vitest";
import { stacksWith, VARIANTS } from "./support.js";

const stacks = stacksWith(VARIANTS["multi-Region with customer keys"]);
const { MangaMemory: home, "MangaMemory-eu-west-1": replica } = stacks;
const REPLICA_KEY = expect.toSatisfy((arn) =>
  /:kms:eu-west-1:.*:alias\/MangaMemory"/.test(JSON.stringify(arn)),
);

const dependenciesOf = ({ artifact }: typeof home) => artifact.dependencies.map(({ id }) => id);
const streamReaders = ({ all }: typeof home) =>
  all("AWS::Lambda::EventSourceMapping").filter(({ StartingPosition }) => StartingPosition);

test("both tables and the hash key are copied to the other Region, under its key", () => {
  const table = {
    StreamSpecification: { StreamViewType: "NEW_AND_OLD_IMAGES" },
    Replicas: [
      {
        Region: "eu-west-1",
        DeletionProtectionEnabled: true,
        SSESpecification: { KMSMasterKeyId: REPLICA_KEY },
      },
      {
        Region: "us-east-1",
        SSESpecification: { KMSMasterKeyId: { "Fn::ImportValue": expect.any(String) } },
      },
    ],
  };
  expect(home.all("AWS::DynamoDB::GlobalTable")).toMatchObject([table, table]);
  expect(home.all("AWS::SecretsManager::Secret")).toMatchObject([
    {
      KmsKeyId: { "Fn::ImportValue": expect.any(String) },
      ReplicaRegions: [{ Region: "eu-west-1", KmsKeyId: REPLICA_KEY }],
    },
    { logicalId: expect.stringContaining("TokenKey"), KmsKeyId: { "Fn::ImportValue": expect.any(String) } },
  ]);
  expect(stacks["MangaMemory-eu-west-1-key"].all("AWS::KMS::Alias")).toMatchObject([
    { AliasName: "alias/MangaMemory" },
  ]);
});

test("keys deploy first, then the tables, then the other Region's API", () => {
  expect(dependenciesOf(home)).toEqual(
    expect.arrayContaining(["MangaMemory-key", "MangaMemory-eu-west-1-key"]),
  );
  expect(dependenciesOf(replica)).toContain("MangaMemory");
});

test("the other Region has the whole API, on its own copy of the home Region's data", () => {
  const resolvers = (stack: typeof home) =>
    stack.all("AWS::AppSync::Resolver").map(({ logicalId }) => logicalId);
  const [sessions, erasures] = home.all("AWS::DynamoDB::GlobalTable").map(({ TableName }) => TableName);
  const eraser = replica.all("AWS::Lambda::Function").find(({ logicalId }) => logicalId.includes("Privacy"));

  expect(resolvers(replica)).toEqual(resolvers(home));
  expect([
    ...replica.all("AWS::DynamoDB::GlobalTable"),
    ...replica.all("AWS::SecretsManager::Secret"),
  ]).toMatchObject([{ logicalId: expect.stringContaining("TokenKey") }]);
  expect(
    replica.all("AWS::AppSync::DataSource").flatMap(({ DynamoDBConfig }) => DynamoDBConfig ?? []),
  ).toEqual([
    { AwsRegion: "eu-west-1", TableName: sessions },
    { AwsRegion: "eu-west-1", TableName: erasures },
  ]);
  expect(eraser.Environment.Variables).toMatchObject({
    SESSIONS_TABLE: sessions,
    ERASURES_TABLE: erasures,
    HASH_KEY_SECRET: home.all("AWS::SecretsManager::Secret")[0].Name,
  });
  expect(JSON.stringify(replica.all("AWS::IAM::Policy"))).toContain(`:secret:${sessions}-hash-key-??????"`);
  const apartFromFiles = replica
    .all("AWS::IAM::Policy")
    .filter(({ logicalId }) => !logicalId.startsWith("MemoryAttachments"));
  expect(JSON.stringify(apartFromFiles)).not.toContain("us-east-1");
});

test("one Region reads the stream, so a session is counted once", () => {
  expect([streamReaders(home).length, streamReaders(replica).length]).toEqual([1, 0]);
});

test("an empty list changes the stream alone, and no step towards a replica renames anything", () => {
  const named = (stack: typeof home) =>
    [...stack.all("AWS::DynamoDB::GlobalTable"), ...stack.all("AWS::SecretsManager::Secret")].map(
      ({ logicalId, TableName, Name }) => [logicalId, TableName ?? Name],
    );
  const single = stacksWith({}).MangaMemory;
  const readied = stacksWith({ region: "us-east-1", replicaRegions: [] }).MangaMemory;

  expect(readied.all("AWS::DynamoDB::GlobalTable")[0]).toMatchObject({
    StreamSpecification: { StreamViewType: "NEW_AND_OLD_IMAGES" },
    Replicas: [{ Region: "us-east-1" }],
  });
  expect([named(readied), named(home)]).toEqual([named(single), named(single)]);
});

import { createHash } from "node:crypto";
import { Duration, RemovalPolicy, Stack, Token } from "aws-cdk-lib";
import type { ITableV2 } from "aws-cdk-lib/aws-dynamodb";
import { Policy, type PolicyStatementProps, PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { Function } from "aws-cdk-lib/aws-lambda";
import { BlockPublicAccess, Bucket, BucketEncryption, HttpMethods, type IBucket } from "aws-cdk-lib/aws-s3";
import { Construct } from "constructs";
import { KEPT_FOLDER, STAGED_FOLDER } from "../model/attachments.js";
import { acknowledge } from "./acknowledge.js";
import type { Functions } from "./functions.js";
import type { ConversationMemoryProps } from "./props.js";
import { longestLifeOf } from "./settings.js";
import { grantTable } from "./tables.js";

/**
 * Every Region uses the home Region's bucket, so that one erasure reaches all of a customer's files.
 * They find it by a name that follows from the table's.
 */
function bucketNameOf(
  { tableName }: ConversationMemoryProps,
  account: string,
  region: string,
): string | undefined {
  if (tableName === undefined || Token.isUnresolved(tableName)) return undefined;
  return `manga-memory-${createHash("sha256").update(tableName).digest("hex").slice(0, 12)}-${account}-${region}`;
}

/** The bucket of the turns' files, and who may do what in it. */
export class Attachments extends Construct {
  readonly bucket: IBucket;
  private readonly region: string;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ConversationMemoryProps,
  ) {
    super(scope, id);
    const { account, region } = Stack.of(this);
    const { homeRegion } = props;
    this.region = homeRegion ?? region;
    const bucketName = bucketNameOf(props, account, this.region);
    this.bucket = homeRegion
      ? Bucket.fromBucketAttributes(this, "Bucket", { bucketName, region: homeRegion })
      : this.createBucket(bucketName);
  }

  /** Where presigned URLs point. */
  get origin(): string {
    return `https://${this.bucket.bucketRegionalDomainName}`;
  }

  /**
   * Adds the function behind `storeAttachments` and `attachmentUrls`. The URLs that it signs carry
   * its permissions.
   */
  addPresigner(functions: Functions, table: ITableV2): Function {
    const presigner = functions.add("Attachments", {
      bundle: "attachments",
      description: "Presigns uploads and downloads, and moves uploads into place",
      // Inside AppSync's 30 seconds.
      timeout: Duration.seconds(28),
    });
    grantTable(table, presigner, ["dynamodb:GetItem"]);
    this.grant(presigner, ["s3:DeleteObject", "s3:GetObject", "s3:PutObject"], this.keyUse());
    return presigner;
  }

  /** Lets a function list and delete files, but not read them. */
  grantDelete(remover: Function): void {
    this.grant(remover, ["s3:DeleteObject"], []);
  }

  private grant(lambda: Function, actions: string[], more: PolicyStatementProps[]): void {
    lambda.addEnvironment("ATTACHMENTS_BUCKET", this.bucket.bucketName);
    lambda.addEnvironment("ATTACHMENTS_REGION", this.region);
    const statements = [
      { actions: ["s3:ListBucket"], resources: [this.bucket.bucketArn] },
      {
        actions,
        resources: [STAGED_FOLDER, KEPT_FOLDER].map((folder) => this.bucket.arnForObjects(`${folder}*`)),
      },
      ...more,
    ];
    // Separate from the role's own policy, so that the cdk-nag acknowledgement covers only these
    // wildcards.
    const policy = new Policy(this, `${lambda.node.id}Policy`, {
      roles: lambda.role && [lambda.role],
      statements: statements.map((statement) => new PolicyStatement(statement)),
    });
    acknowledge(policy, "IAM5", "The wildcards are the bucket's objects, and the key that S3 uses for them.");
    lambda.node.addDependency(policy);
  }

  /**
   * Away from the home Region the bucket's key ARN is not known, so the grant names any key and the
   * conditions narrow it.
   */
  private keyUse(): PolicyStatementProps[] {
    const { encryptionKey } = this.props;
    if (!encryptionKey) return [];
    const anyKey = Stack.of(this).formatArn({ service: "kms", region: this.region, resource: "key/*" });
    return [
      {
        actions: ["kms:Decrypt", "kms:GenerateDataKey"],
        resources: [this.bucket instanceof Bucket ? encryptionKey.keyArn : anyKey],
        conditions: {
          StringLike: {
            "kms:ViaService": "s3.*.amazonaws.com",
            "kms:EncryptionContext:aws:s3:arn": [this.bucket.bucketArn, this.bucket.arnForObjects("*")],
          },
        },
      },
    ];
  }

  private createBucket(bucketName: string | undefined): Bucket {
    const { encryptionKey, removalPolicy = RemovalPolicy.RETAIN } = this.props;
    const bucket = new Bucket(this, "Bucket", {
      bucketName,
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      encryption: encryptionKey ? BucketEncryption.KMS : BucketEncryption.KMS_MANAGED,
      encryptionKey,
      bucketKeyEnabled: true,
      // A deployment that rolls back must take its new bucket with it, or the next finds the name taken.
      removalPolicy:
        removalPolicy === RemovalPolicy.RETAIN ? RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE : removalPolicy,
      autoDeleteObjects: removalPolicy === RemovalPolicy.DESTROY,
      // Any origin, since a URL's signature is what admits a request. Naming the console's origin
      // would make a dependency cycle, as its Content-Security-Policy names the bucket, and would
      // shut out the consoles of other Regions.
      cors: [
        { allowedOrigins: ["*"], allowedMethods: [HttpMethods.GET, HttpMethods.PUT], allowedHeaders: ["*"] },
      ],
      lifecycleRules: [
        { prefix: STAGED_FOLDER, expiration: Duration.days(1) },
        {
          prefix: KEPT_FOLDER,
          expiration: Duration.days(Math.ceil(longestLifeOf(this.props).toDays({ integral: false })) + 1),
        },
      ],
    });
    acknowledge(
      bucket,
      "S1",
      "A download's URL holds the file's name, which is message text and is never logged.",
    );
    return bucket;
  }
}

import { RemovalPolicy } from "aws-cdk-lib";
import { Grant } from "aws-cdk-lib/aws-iam";
import { Key } from "aws-cdk-lib/aws-kms";
import type { Function } from "aws-cdk-lib/aws-lambda";
import { Secret, type ISecret } from "aws-cdk-lib/aws-secretsmanager";
import { Construct } from "constructs";
import { acknowledge } from "./acknowledge.js";
import { grantKeyUse } from "./encryption.js";
import type { ConversationMemoryProps } from "./props.js";

/**
 * The secret for the HMAC by which erasure records are found. It is the same in every Region, and
 * never rotated.
 */
export class HashKey extends Construct {
  private readonly secret: ISecret;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ConversationMemoryProps,
  ) {
    super(scope, id);
    const name = props.tableName && `${props.tableName}-hash-key`;
    this.secret =
      name && props.homeRegion ? Secret.fromSecretNameV2(this, "Secret", name) : this.create(name);
  }

  grantUse(reader: Function): void {
    const { secretFullArn, secretArn, secretName } = this.secret;
    reader.addEnvironment("HASH_KEY_SECRET", secretFullArn ?? secretName);
    Grant.addToPrincipal({
      grantee: reader,
      actions: ["secretsmanager:GetSecretValue"],
      // Secrets Manager ends an ARN with six random characters.
      resourceArns: [secretFullArn ?? `${secretArn}-??????`],
    });
    grantKeyUse(this.props.encryptionKey, reader, "secretsmanager");
  }

  private create(secretName?: string): Secret {
    const {
      encryptionKey,
      replicaRegions,
      replicaKeyArns,
      removalPolicy = RemovalPolicy.RETAIN,
    } = this.props;
    const secret = new Secret(this, "Secret", {
      secretName,
      description: "Keys the hash of the ids in erasure records, which cannot be found without it",
      generateSecretString: { passwordLength: 64, excludePunctuation: true },
      encryptionKey,
      replicaRegions: replicaRegions?.map((region) => {
        const arn = replicaKeyArns?.[region];
        return { region, encryptionKey: arn ? Key.fromKeyArn(this, region, arn) : undefined };
      }),
      removalPolicy,
    });
    acknowledge(secret, "SMG4", "A new value would make every earlier erasure record impossible to find.");
    return secret;
  }
}

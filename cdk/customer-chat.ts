import { Duration, RemovalPolicy } from "aws-cdk-lib";
import { Grant } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { Function } from "aws-cdk-lib/aws-lambda";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import { Construct } from "constructs";
import { TOKEN_PATTERN, TOKEN_SECONDS } from "../model/customer-token.js";
import { acknowledge } from "./acknowledge.js";
import { grantFields } from "./api/grants.js";
import type { MemoryApi } from "./api/index.js";
import { grantKeyUse } from "./encryption.js";
import type { Functions } from "./functions.js";

export interface CustomerChatProps {
  readonly functions: Functions;
  readonly api: MemoryApi;
  /** Absent away from the home Region. */
  readonly streamConsumer: Function | undefined;
  readonly encryptionKey: IKey | undefined;
}

/** What lets a customer's browser read its own session: tokens, their authorizer, and the signal of a change. */
export class CustomerChat extends Construct {
  /** Signs tokens, and checks them. */
  readonly tokens: Function;

  constructor(
    scope: Construct,
    id: string,
    { functions, api, streamConsumer, encryptionKey }: CustomerChatProps,
  ) {
    super(scope, id);
    const key = new Secret(this, "TokenKey", {
      description: "Signs customers' tokens for this Region's API",
      generateSecretString: { passwordLength: 64, excludePunctuation: true },
      encryptionKey,
      // Nothing that is stored depends on it.
      removalPolicy: RemovalPolicy.DESTROY,
    });
    acknowledge(key, "SMG4", "Only one function reads it, and what it signs lasts an hour.");

    this.tokens = functions.add("Tokens", {
      bundle: "tokens",
      description: "Signs and checks customers' tokens",
      // AppSync waits no longer for an authorizer.
      timeout: Duration.seconds(10),
      environment: { TOKEN_KEY_SECRET: key.secretArn, TOKEN_SECONDS: String(TOKEN_SECONDS) },
    });
    Grant.addToPrincipal({
      grantee: this.tokens,
      actions: ["secretsmanager:GetSecretValue"],
      resourceArns: [key.secretArn],
    });
    grantKeyUse(encryptionKey, this.tokens, "secretsmanager");
    api.addAuthorizer(this.tokens, TOKEN_PATTERN);

    if (streamConsumer) {
      streamConsumer.addEnvironment("GRAPHQL_URL", api.graphqlUrl);
      grantFields(api, streamConsumer, "stream");
    }
  }
}

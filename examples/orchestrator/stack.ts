// The memory, the chat's function and its page. One CloudFront distribution serves the last two, so that the
// chat's cookie belongs to the page's own site.

import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { CfnOutput, Duration, Stack, type StackProps } from "aws-cdk-lib";
import * as cloudfront from "aws-cdk-lib/aws-cloudfront";
import { FunctionUrlOrigin, S3BucketOrigin } from "aws-cdk-lib/aws-cloudfront-origins";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import { InvokeMode, Runtime } from "aws-cdk-lib/aws-lambda";
import { NodejsFunction } from "aws-cdk-lib/aws-lambda-nodejs";
import { Bucket } from "aws-cdk-lib/aws-s3";
import { BucketDeployment, Source } from "aws-cdk-lib/aws-s3-deployment";
import type { Construct } from "constructs";
import { ConversationMemory } from "manga-memory/cdk";

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const WIDGET_FOLDER = dirname(createRequire(import.meta.url).resolve("manga-memory/widget"));

export interface ChatStackProps extends StackProps {
  /** A Bedrock model, or an inference profile. Without one, the bot follows a script. */
  readonly modelId?: string;
}

export class ChatStack extends Stack {
  constructor(scope: Construct, id: string, { modelId, ...props }: ChatStackProps = {}) {
    super(scope, id, props);
    const memory = new ConversationMemory(this, "Memory", { customerChat: true });

    const chat = new NodejsFunction(this, "Chat", {
      entry: beside("lambda.ts"),
      runtime: Runtime.NODEJS_24_X,
      bundling: { bundleAwsSDK: true },
      memorySize: 1024,
      timeout: Duration.minutes(2),
      environment: modelId ? { BEDROCK_MODEL_ID: modelId } : {},
    });
    memory.connect(chat);
    if (modelId) {
      const resources = [
        "arn:*:bedrock:*::foundation-model/*",
        `arn:*:bedrock:*:${this.account}:inference-profile/*`,
      ];
      chat.addToRolePolicy(new PolicyStatement({ actions: ["bedrock:InvokeModel"], resources }));
    }
    // It takes IAM callers alone, so every request has passed CloudFront, and any firewall there.
    const url = chat.addFunctionUrl({ invokeMode: InvokeMode.RESPONSE_STREAM });

    const pages = new Bucket(this, "Pages", { enforceSSL: true });
    const site = new cloudfront.Distribution(this, "Site", {
      defaultRootObject: "index.html",
      defaultBehavior: {
        origin: S3BucketOrigin.withOriginAccessControl(pages),
        viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
      },
      additionalBehaviors: {
        "/chat/*": {
          origin: FunctionUrlOrigin.withOriginAccessControl(url),
          viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.HTTPS_ONLY,
          allowedMethods: cloudfront.AllowedMethods.ALLOW_ALL,
          cachePolicy: cloudfront.CachePolicy.CACHING_DISABLED,
          originRequestPolicy: cloudfront.OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
        },
      },
    });
    new BucketDeployment(this, "Files", {
      sources: [Source.asset(beside("public")), Source.asset(WIDGET_FOLDER)],
      destinationBucket: pages,
      distribution: site,
    });
    new CfnOutput(this, "ChatUrl", { value: `https://${site.distributionDomainName}/` });
  }
}

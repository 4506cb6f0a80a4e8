import { RemovalPolicy, Stack } from "aws-cdk-lib";
import { PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Key, type IKey } from "aws-cdk-lib/aws-kms";
import { Topic } from "aws-cdk-lib/aws-sns";
import type { Construct } from "constructs";

export function createAlarmTopic(scope: Construct, customerKey?: IKey): Topic {
  const forAlarms = (actions: string[], resource: string): PolicyStatement =>
    new PolicyStatement({
      principals: [new ServicePrincipal("cloudwatch.amazonaws.com")],
      actions,
      resources: [resource],
      conditions: { StringEquals: { "aws:SourceAccount": Stack.of(scope).account } },
    });

  // CloudWatch may not use SNS's AWS managed key, and alarms would go undelivered.
  const masterKey =
    customerKey ??
    new Key(scope, "TopicKey", {
      description: "Encrypts the conversation memory's alarms",
      enableKeyRotation: true,
      removalPolicy: RemovalPolicy.DESTROY,
    });
  masterKey.addToResourcePolicy(forAlarms(["kms:Decrypt", "kms:GenerateDataKey*"], "*"));

  const topic = new Topic(scope, "Topic", { masterKey, enforceSSL: true });
  // Requiring TLS replaces the default policy, which is what let CloudWatch publish.
  topic.addToResourcePolicy(forAlarms(["sns:Publish"], topic.topicArn));
  return topic;
}

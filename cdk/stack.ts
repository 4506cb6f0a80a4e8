import { CfnOutput, Stack, type StackProps } from "aws-cdk-lib";
import { Certificate } from "aws-cdk-lib/aws-certificatemanager";
import { UserPool } from "aws-cdk-lib/aws-cognito";
import { AccountRootPrincipal, Role } from "aws-cdk-lib/aws-iam";
import { EmailSubscription } from "aws-cdk-lib/aws-sns-subscriptions";
import type { Construct } from "constructs";
import { ConversationMemory } from "./conversation-memory.js";
import type { ConversationMemoryProps } from "./props.js";

export interface MemoryStackProps extends StackProps {
  readonly memory?: ConversationMemoryProps;
  readonly userPoolId?: string;
  readonly alarmEmail?: string;
  readonly consoleDomain?: { readonly name: string; readonly certificateArn: string };
}

/** What `cdk deploy` creates and `manga-memory local` runs: the construct, and a role for each caller. */
export class MemoryStack extends Stack {
  constructor(scope: Construct, id: string, props: MemoryStackProps = {}) {
    super(scope, id, props);
    const memory = new ConversationMemory(this, "Memory", {
      userPool: props.userPoolId ? UserPool.fromUserPoolId(this, "UserPool", props.userPoolId) : undefined,
      consoleDomain: props.consoleDomain && {
        name: props.consoleDomain.name,
        certificate: Certificate.fromCertificateArn(this, "Certificate", props.consoleDomain.certificateArn),
      },
      ...props.memory,
      customerChat: props.memory?.customerChat ?? true,
      tableName: props.memory?.tableName ?? "manga-assist-sessions",
    });
    if (props.alarmEmail) memory.alarmTopic.addSubscription(new EmailSubscription(props.alarmEmail));

    const orchestrator = new Role(this, "OrchestratorRole", { assumedBy: new AccountRootPrincipal() });
    const privacy = new Role(this, "PrivacyRole", { assumedBy: new AccountRootPrincipal() });
    memory.grantOrchestrator(orchestrator);
    memory.grantPrivacy(privacy);

    const outputs = {
      GraphqlUrl: memory.api.graphqlUrl,
      Region: this.region,
      TableName: memory.table.tableName,
      ErasureTableName: memory.erasureTable.tableName,
      WriteBehindQueueUrl: memory.writeBehindQueue.queueUrl,
      EventBusName: memory.eventBus.eventBusName,
      UserPoolId: memory.userPool.userPoolId,
      AlarmTopicArn: memory.alarmTopic.topicArn,
      OrchestratorRoleArn: orchestrator.roleArn,
      PrivacyRoleArn: privacy.roleArn,
    };
    for (const [name, value] of Object.entries(outputs)) new CfnOutput(this, name, { value });
    if (memory.consoleUrl) new CfnOutput(this, "ConsoleUrl", { value: memory.consoleUrl });
  }
}

import { SQSClient } from "@aws-sdk/client-sqs";

export const sqs = new SQSClient({ useQueueUrlAsEndpoint: false });

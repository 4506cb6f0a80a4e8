import { type Stack, Token } from "aws-cdk-lib";
import { Certificate, type ICertificate } from "aws-cdk-lib/aws-certificatemanager";
import type { IUserPool } from "aws-cdk-lib/aws-cognito";
import type { CannedReply } from "../../model/console.js";
import { MAX_TURN_LENGTH } from "../../model/limits.js";
import type { ConsoleDomain, ConversationMemoryProps } from "../props.js";

const DEFAULT_REPLIES: readonly CannedReply[] = [
  { title: "Greeting", text: "Hello! I have read your conversation so far, and I'll take it from here." },
  { title: "One moment", text: "One moment, please, while I look into that." },
  { title: "Anything else", text: "Is there anything else that I can help you with today?" },
];

export function cannedRepliesOf({ cannedReplies = DEFAULT_REPLIES }: ConversationMemoryProps): CannedReply[] {
  return cannedReplies.map(({ title, text }, index) => {
    if (title.trim() === "" || text.trim() === "" || text.length > MAX_TURN_LENGTH) {
      throw new Error(
        `cannedReplies[${index}] needs a title, and a text of 1 to ${MAX_TURN_LENGTH} characters.`,
      );
    }
    return { title, text };
  });
}

export function signInUrlOf({ signInUrl }: ConversationMemoryProps): string | undefined {
  if (signInUrl === undefined || Token.isUnresolved(signInUrl)) return signInUrl;
  if (!/^https:\/\/[a-z0-9.-]+\/?$/i.test(signInUrl)) {
    throw new Error(`signInUrl must be an origin, such as https://auth.example.com, not ${signInUrl}.`);
  }
  return new URL(signInUrl).origin;
}

/** Only what is known at synthesis can be refused. */
function isOtherThan(wanted: string, given: string): boolean {
  return !Token.isUnresolved(wanted) && !Token.isUnresolved(given) && given !== wanted;
}

/** An imported certificate has its stack's `env`, wherever it is, and so only its ARN can say. */
function regionOf(certificate: ICertificate | undefined): string {
  if (!certificate) return "";
  const arn = certificate.certificateArn;
  if (!Token.isUnresolved(arn)) return arn.split(":")[3] ?? "";
  return certificate instanceof Certificate ? certificate.env.region : arn;
}

/** The console's app client is made in this stack, which cannot reach a pool elsewhere. */
export function checkUserPool({ userPoolId, env }: IUserPool, { account, region }: Stack): void {
  const [home = ""] = Token.isUnresolved(userPoolId) ? [env.region] : userPoolId.split("_");
  if (isOtherThan(region, home) || isOtherThan(account, env.account)) {
    throw new Error(
      `userPool must be in the stack's own account and Region, and its id must look like us-east-1_AbCdEf123.`,
    );
  }
}

export function domainOf({ consoleDomain }: ConversationMemoryProps): ConsoleDomain | undefined {
  if (!consoleDomain) return undefined;
  const { name, certificate } = consoleDomain;
  if (!Token.isUnresolved(name) && !/^([a-z\d-]+\.)+[a-z\d-]+$/.test(name)) {
    throw new Error(
      `consoleDomain.name must be a name in lower case, such as desk.example.com, not ${name}.`,
    );
  }
  if (isOtherThan("us-east-1", regionOf(certificate))) {
    throw new Error("consoleDomain needs a certificate in us-east-1, the only Region that CloudFront takes.");
  }
  return consoleDomain;
}

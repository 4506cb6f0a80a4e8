import { Token } from "aws-cdk-lib";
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

export function domainOf({ consoleDomain }: ConversationMemoryProps): ConsoleDomain | undefined {
  if (!consoleDomain) return undefined;
  const { name, certificate } = consoleDomain;
  if (!Token.isUnresolved(name) && !/^([a-z\d-]+\.)+[a-z\d-]+$/.test(name)) {
    throw new Error(
      `consoleDomain.name must be a name in lower case, such as desk.example.com, not ${name}.`,
    );
  }
  if (
    !Token.isUnresolved(certificate.certificateArn) &&
    !certificate.certificateArn.includes(":us-east-1:")
  ) {
    throw new Error("consoleDomain needs a certificate in us-east-1, the only Region that CloudFront takes.");
  }
  return consoleDomain;
}

import { decodeJWT } from "aws-amplify/auth";
import { AGENTS_GROUP, SUPERVISORS_GROUP } from "../../../model/groups.js";

export interface Agent {
  readonly id: string;
  readonly name: string;
  /** Decides what the console offers. The API decides what is allowed. */
  readonly role: "agent" | "supervisor" | undefined;
}

interface Claims {
  readonly sub: string;
  readonly name?: string;
  readonly "cognito:username": string;
  readonly "cognito:groups"?: string[];
}

export function agentOf(idToken: string): Agent {
  const claims = decodeJWT(idToken).payload as unknown as Claims;
  const groups = claims["cognito:groups"] ?? [];
  const agentRole = groups.includes(AGENTS_GROUP) ? "agent" : undefined;
  return {
    id: claims.sub,
    name: claims.name ?? claims["cognito:username"],
    role: groups.includes(SUPERVISORS_GROUP) ? "supervisor" : agentRole,
  };
}

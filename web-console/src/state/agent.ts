import { decodeJWT } from "aws-amplify/auth";
import { type Groups, roleOf, type StaffRole } from "../../../model/groups.js";

export interface Agent {
  readonly id: string;
  readonly name: string;
  /** Decides what the console offers. The API decides what is allowed. */
  readonly role: StaffRole | undefined;
}

interface Claims {
  readonly sub: string;
  readonly name?: string;
  readonly "cognito:username": string;
  readonly "cognito:groups"?: string[];
}

export function agentOf(idToken: string, groups: Groups): Agent {
  const claims = decodeJWT(idToken).payload as unknown as Claims;
  return {
    id: claims.sub,
    name: claims.name ?? claims["cognito:username"],
    role: roleOf(claims["cognito:groups"] ?? [], groups),
  };
}

// The staff's Cognito groups, which a team may rename so that deployments can share a pool.

import { Token } from "aws-cdk-lib";
import { DEFAULT_GROUPS, type Groups } from "../model/groups.js";
import type { ConversationMemoryProps } from "./props.js";

/** Cognito's rule, less the characters that a GraphQL string would have to escape. */
const GROUP_NAME = /^(?!.*["\\])[\p{L}\p{M}\p{S}\p{N}\p{P}]{1,128}$/u;

export function groupsOf({ groups = DEFAULT_GROUPS }: ConversationMemoryProps): Groups {
  const { agents, supervisors } = groups;
  for (const [role, name] of Object.entries({ agents, supervisors })) {
    if (!name || Token.isUnresolved(name) || !GROUP_NAME.test(name)) {
      throw new Error(
        `groups.${role} must be a name of 1 to 128 characters, with no space, quote or backslash, that is known at synthesis.`,
      );
    }
  }
  if (agents === supervisors)
    throw new Error("groups needs two different names, or every agent could erase.");
  return { agents, supervisors };
}

/** The schema, with these groups in its `cognito_groups` in place of the default ones. */
export function withGroups(schema: string, groups: Groups): string {
  return schema.replace(/cognito_groups: \[[^\]]*\]/g, (list) =>
    list.replace(/"(agents|supervisors)"/g, (_, role: keyof Groups) => `"${groups[role]}"`),
  );
}

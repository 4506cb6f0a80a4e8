/** The names of the Cognito groups whose members may use the API. */
export interface Groups {
  readonly agents: string;
  readonly supervisors: string;
}

/** The names that schema.graphql uses. The construct's `groups` prop replaces them. */
export const DEFAULT_GROUPS: Groups = { agents: "agents", supervisors: "supervisors" };

export type StaffRole = "agent" | "supervisor";

export function roleOf(memberOf: readonly string[], groups: Groups): StaffRole | undefined {
  if (memberOf.indexOf(groups.supervisors) >= 0) return "supervisor";
  return memberOf.indexOf(groups.agents) >= 0 ? "agent" : undefined;
}

// The Cognito groups that schema.graphql names.

export const AGENTS_GROUP = "agents";
export const SUPERVISORS_GROUP = "supervisors";

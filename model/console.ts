import type { Groups } from "./groups.js";

export interface CannedReply {
  /** What an agent looks it up by. */
  readonly title: string;
  readonly text: string;
}

/** config.json, which is deployed beside the console's bundle. */
export interface ConsoleConfig {
  readonly graphqlUrl: string;
  readonly region: string;
  /** The origin of the user pool's hosted sign-in. */
  readonly signInUrl: string;
  readonly clientId: string;
  readonly groups: Groups;
  readonly cannedReplies: readonly CannedReply[];
}

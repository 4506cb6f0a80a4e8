import type { PrivacyActions } from "../../model/lambda-calls.js";

export interface RedactStash {
  sessionId: string;
  turnId: string;
  redacted: PrivacyActions["redact"]["output"];
}

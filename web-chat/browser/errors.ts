import type { RefusalCode } from "../protocol.js";

export type ChatErrorCode = RefusalCode | "tooLong" | "tooManyFiles" | "fileTooLarge" | "emptyFile";

/** Its message is for the developer. Choose the customer's words by `code`. */
export class ChatError extends Error {
  override readonly name = "ChatError";

  constructor(
    readonly code: ChatErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, code: ChatErrorCode): boolean {
  return error instanceof ChatError && error.code === code;
}

// Carries an open exchange from one call to the next. The exchange travels as JSON, without the
// bytes of its files.

import { bytesOf, filesOf, withBytes, withEachFile } from "../../client/attachments/held.js";
import { withFilesToShow } from "../../client/chat/files.js";
import type { Link } from "../../client/chat/link.js";
import { Exchange } from "../../client/chat/exchange.js";
import { MemoryError } from "../../client/errors.js";
import type { ChatContext, ChatTurn } from "../../client/exchange/types.js";
import { allTurnsOf } from "../../client/exchange/window.js";
import { jsonBytes } from "../../client/sizes.js";
import type { AttachmentInput, SavedReply } from "../../model/api.js";
import { toAttachment } from "../../model/attachments.js";
import type { Failure } from "../../model/errors.js";
import { Downloads, keyOf } from "./downloads.js";
import { writePrompt } from "./prompt.js";
import { type Open, tokenOf } from "./token.js";

export type Next = Pick<SavedReply, "exchange" | "prompt" | "files">;

/** Inside AppSync's 5 MB. */
const MAX_RESPONSE_BYTES = 4_900_000;
/** The caller's next request must hold this token and a reply. */
const MAX_TOKEN_LENGTH = 3_000_000;

const PROMPT_TOO_LARGE: Failure = {
  type: "InvalidInput",
  reason: "PROMPT_TOO_LARGE",
  message:
    "The prompt and its exchange are past the 5 MB that AppSync can send. What this call was given is saved. " +
    "Give a smaller maxTokens, or shorten the tools' results or the options.",
};

/**
 * A placeholder for the bytes of a file that the last prompt showed. A save needs to know only that
 * it was shown, so it downloads nothing.
 */
export const SEEN = new Uint8Array();

function withFiles(
  context: ChatContext,
  change: (file: AttachmentInput, key: string) => AttachmentInput,
): ChatContext {
  const changed = (turn: ChatTurn): ChatTurn =>
    withEachFile(turn, (file) => change(file, keyOf({ responseId: turn.responseId, id: file.id })));
  return { ...context, turns: context.turns.map(changed), strayResults: context.strayResults?.map(changed) };
}

/**
 * The exchange as it was when the last prompt was made. A model's signature on its reply is bound
 * to that prompt.
 */
export function revived(link: Link, { state, seen }: Open): Exchange {
  const context = withFiles(state.context, (file, key) =>
    key in seen ? withBytes(file, seen[key] ? SEEN : null) : file,
  );
  return new Exchange(link, { ...state, context });
}

function seenIn(context: ChatContext): Open["seen"] {
  return Object.fromEntries(
    allTurnsOf(context).flatMap(({ responseId, ...turn }) =>
      filesOf(turn)
        .filter((file) => bytesOf(file) !== undefined)
        .map((file) => [keyOf({ responseId, id: file.id }), bytesOf(file) !== null]),
    ),
  );
}

export function withoutPrompt(open: Open): Next {
  return { exchange: tokenOf({ open }), prompt: null, files: [] };
}

/**
 * Builds the next prompt. Each stored file is fetched again, to get a URL for the caller. A file
 * that could not be stored appears only in the prompt of the call that brought its bytes.
 */
export async function withPrompt(link: Link, open: Open): Promise<Next> {
  const downloads = new Downloads(link, open.downloads);
  const bare = withFiles(open.state.context, (file) =>
    file.notKept && bytesOf(file)?.length ? file : toAttachment(file),
  );
  const files = { ...link.files, fetch: downloads.fetch.bind(downloads) };
  const state = { ...open.state, context: await withFilesToShow({ ...link, files }, bare, false) };
  const next = {
    ...writePrompt(new Exchange(link, state).context, open.request, (file) => downloads.of(file)?.url),
    exchange: tokenOf({ open: { ...open, state, seen: seenIn(state.context), downloads: downloads.found } }),
  };
  if (jsonBytes(next) > MAX_RESPONSE_BYTES || next.exchange.length > MAX_TOKEN_LENGTH)
    throw new MemoryError(PROMPT_TOO_LARGE);
  return next;
}

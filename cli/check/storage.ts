// The steps of `check` that store, read back and remove.

import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { isMemoryError } from "../../client/index.js";
import { untilComplete } from "../actions/until-complete.js";
import { allOf, type Probe, unless, verify } from "./probe.js";

const TTL_SECONDS = 900;
const FILE_BYTES = 1024;
const TEXTS = [
  "Is volume 3 of Yotsuba&! in stock?",
  "Yes, we have four copies.",
  "Please send one to 東京 by Friday.",
  "It will arrive on Thursday.",
  // Long enough to be stored gzipped, which takes a Lambda.
  "Thank you. ".repeat(500),
  "You are welcome.",
];

export async function converse({ memory, sessionId, customerId, signal }: Probe): Promise<void> {
  await memory
    .startSession({ sessionId, customerId, ttlSeconds: TTL_SECONDS }, { signal })
    .catch((error: unknown) => {
      // The stack's retention is shorter than `TTL_SECONDS`.
      if (isMemoryError(error, "InvalidInput"))
        return memory.startSession({ sessionId, customerId }, { signal });
      throw error;
    });
  const turns = TEXTS.map(
    (content, index) =>
      ({ sessionId, responseId: `check-${index}`, role: index % 2 ? "ASSISTANT" : "USER", content }) as const,
  );
  for (const turn of turns) await memory.appendTurn(turn, { signal });
  for (const turn of turns.slice(-1)) {
    verify(
      (await memory.appendTurn(turn, { signal })).duplicate,
      "A repeated turn was not seen as a duplicate.",
    );
  }
  const context = await memory.context({ sessionId, customerId, consistent: true }, { signal });
  const loaded = context.turns.map(({ content }) => content);
  verify(isDeepStrictEqual(loaded, TEXTS), "The context does not hold the turns that were saved.");
}

export async function page({ memory, sessionId, signal }: Probe): Promise<void> {
  for (const newestFirst of [false, true]) {
    const turns = await allOf(
      memory.turns({ sessionId, limit: 4, newestFirst, consistent: true }, { signal }),
    );
    const texts = turns.map(({ content }) => content);
    verify(
      isDeepStrictEqual(newestFirst ? texts.reverse() : texts, TEXTS),
      "The pages do not hold each turn once, in order.",
    );
  }
}

export async function recall({ memory, sessionId, signal }: Probe): Promise<void> {
  const { items, matchIds } = await memory.searchTurns({ sessionId, query: "東京 Friday" }, { signal });
  const best = items.find(({ id }) => id === matchIds[0]);
  verify(best?.content === TEXTS[2], "The search did not find the turn that holds its words.");
}

export async function summarize({ memory, sessionId, signal }: Probe): Promise<void> {
  const made = await memory.summarizeSession({ sessionId }, { signal });
  verify(Boolean(made?.text), "No summary was made.");
  const { summary } = await memory.context({ sessionId, consistent: true }, { signal });
  verify(summary !== null, "The context does not hold the summary.");
}

export async function attach({ memory, sessionId, signal }: Probe): Promise<void> {
  const responseId = "check-file";
  const file = { bytes: randomBytes(FILE_BYTES), mediaType: "application/octet-stream", name: "check.bin" };
  const attachments = await memory.uploadFiles({ sessionId, responseId, attachments: [file] }, { signal });
  await memory.appendTurn({ sessionId, responseId, role: "USER", attachments }, { signal });
  const files = attachments.map(({ id }) => ({ responseId, id }));
  const [bytes] = await memory.downloadFiles({ sessionId, files }, { signal });
  verify(bytes !== undefined && file.bytes.equals(bytes), "The file did not come back as it was sent.");
}

export async function rewind({ memory, sessionId, signal }: Probe): Promise<void> {
  const responseId = "check-rewound";
  const { turn } = await memory.appendTurn(
    { sessionId, responseId, role: "USER", content: "Never mind." },
    { signal },
  );
  await memory.rewindSession({ sessionId, fromTurnId: turn.id }, { signal });
  const { turns } = await memory.context({ sessionId, consistent: true }, { signal });
  verify(!turns.some(({ id }) => id === turn.id), "The context still holds the turn that was rewound.");
  verify(turns.length > 0, "The rewind removed earlier turns too.");
}

export async function erase({ memory, sessionId, customerId, signal }: Probe): Promise<string | undefined> {
  const erasure = await unless("Unauthorized", memory.eraseCustomer({ customerId }, { signal }));
  if (!erasure) return "These credentials do not have the privacy grant.";
  await untilComplete(memory, erasure, signal);
  const left = await unless("SessionNotFound", memory.exportSession({ sessionId }, { signal }).next());
  verify(!left, "The session is still stored after its erasure.");
  return undefined;
}

// All that a client in another language has to do, as docs/api.md describes it.

import { createHash, randomUUID } from "node:crypto";
import type { PromptFile, SavedReply } from "../../model/api.js";
import type { Caller } from "../support/caller.js";

type Api = Pick<Caller, "beginExchange" | "saveReply">;
type File = { bytes: Buffer; mediaType?: string; name?: string };
export type Message = { attachments?: File[]; options?: object } & Record<string, unknown>;

export const declared = ({ bytes, ...labels }: File) => ({
  ...labels,
  id: createHash("sha256").update(bytes).digest("hex"),
  size: bytes.length,
  head: bytes.toString("base64", 0, 131_072),
});

export const put = ({ url, headers }, bytes: Buffer) =>
  fetch(url, { method: "PUT", body: bytes, headers: headers.map(({ name, value }) => [name, value]) });

async function spelt({ url, data, as, mediaType }: PromptFile) {
  const bytes = url ? Buffer.from(await (await fetch(url)).arrayBuffer()) : Buffer.from(data, "base64");
  if (as === "BYTES") return new Uint8Array(bytes);
  return (as === "DATA_URL" ? `data:${mediaType};base64,` : "") + bytes.toString("base64");
}

export async function promptIn({ prompt, files }: Pick<SavedReply, "prompt" | "files">) {
  const byKey = new Map(await Promise.all(files.map(async (file) => [file.key, await spelt(file)] as const)));
  return JSON.parse(prompt, (_, value) => byKey.get(value?.$file) ?? value);
}

export function replyOf(reply: unknown) {
  const files = [];
  const json = JSON.stringify(reply, function (name, value) {
    if (!(this[name] instanceof Uint8Array)) return value;
    files.push({ key: randomUUID(), data: Buffer.from(this[name]).toString("base64") });
    return { $file: files.at(-1).key };
  });
  return { reply: json, files };
}

export async function begin(api: Api, { attachments = [], options, metadata, ...message }: Message) {
  const files = attachments.map(declared);
  const input = {
    ...message,
    attachments: files,
    options: JSON.stringify(options),
    metadata: JSON.stringify(metadata),
  };
  let begun = await api.beginExchange(input);
  while (begun.uploads.length > 0) {
    for (const upload of begun.uploads)
      await put(upload, attachments[files.findIndex(({ id }) => id === upload.id)].bytes);
    begun = await api.beginExchange({ ...input, exchange: begun.exchange });
  }
  let latest: Partial<SavedReply> & Pick<SavedReply, "exchange" | "prompt" | "files"> = begun;
  const send = async (more: object) => (latest = await api.saveReply({ exchange: latest.exchange, ...more }));
  return {
    begun,
    latest: () => latest,
    prompt: () => promptIn(latest),
    save: (reply: unknown, more = {}) => send({ ...replyOf(reply), ...more }),
    fail: (failedStatus?: number) => send({ failed: true, failedStatus }),
  };
}

export type Thin = Awaited<ReturnType<typeof begin>>;

export async function answer(api: Api, message: Message, respond: (exchange: Thin) => Promise<unknown>) {
  const exchange = await begin(api, message);
  let { withAgent } = exchange.begun;
  try {
    if (exchange.begun.needsAnswer) await respond(exchange);
  } catch (error) {
    if (!error.errorInfo?.lost) {
      await exchange.fail(error.status).catch(() => undefined);
      throw error;
    }
    withAgent = error.errorType === "HandedOff";
  }
  const reply = exchange.latest().finalText ?? undefined;
  const notice = reply === undefined ? undefined : (exchange.latest().notice ?? undefined);
  return { reply, previousReply: exchange.begun.previousReply ?? undefined, withAgent, notice };
}

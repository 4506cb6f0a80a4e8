import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeAll, expect } from "vitest";
import { allTurns, contentsOf, newSession, numberedTurns, startLocalCli } from "../../support/index.js";

/**
 * `manga-memory local` as a process, so that a crash shows. After each test it must still serve, hold
 * what it held, and have logged no failure of its own.
 */
export function useTarget() {
  let folder: string;
  const start = async () => void Object.assign(target, await startLocalCli(folder));
  async function restart() {
    expect(await target.stop()).toMatchObject({ code: 0, stderr: "" });
    await start();
  }
  const target = { restart } as Awaited<ReturnType<typeof startLocalCli>> & { restart: typeof restart };
  let bystander: string;
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), "manga-memory-"));
    await start();
    bystander = await newSession(target.orchestrator, { turns: numberedTurns(2) });
    return () => target.stop().then(() => rm(folder, { recursive: true }));
  });
  afterEach(async () => {
    expect(target.output.stderr).toBe("");
    const turns = await allTurns(target.orchestrator, bystander);
    expect(contentsOf(turns)).toEqual(["turn 1", "turn 2"]);
    await newSession(target.orchestrator, { turns: numberedTurns(1) });
    expect(await readFile(join(folder, "stack.log"), "utf8").catch(() => "")).not.toContain(
      "A request failed",
    );
  });
  return target;
}

/** Sends bytes, half closes, and gives whatever comes back before the stack closes too. */
export async function sendRaw(url: string, bytes: Uint8Array) {
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  let reply = "";
  socket.setEncoding("latin1").on("data", (text: string) => (reply += text));
  socket.end(bytes);
  // A reset is a refusal too.
  await once(socket, "close").catch(() => undefined);
  return reply;
}

export function rawRequest(line: string, headers: Record<string, string>, body = "") {
  const all = Object.entries({ ...headers, "content-length": Buffer.byteLength(body) });
  return Buffer.from(
    `${line} HTTP/1.1\r\n${all.map(([name, value]) => `${name}: ${value}\r\n`).join("")}\r\n${body}`,
  );
}

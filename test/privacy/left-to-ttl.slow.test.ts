// The purge after an expiry, when the stream holds whole items, as it does with `replicaRegions`.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readAssembly } from "../../local/template/assembly.js";
import { metaKey } from "../../model/keys.js";
import { objectsOf, sessionWith } from "../attachments/support.js";
import { folderForFile } from "../support/after-file.js";
import { newSession, numberedTurns, projectPath, uniqueId, useStack } from "../support/index.js";
import { sortKeysOf } from "./support.js";

const assemblyDir = folderForFile();
const { source, assets } = readAssembly(projectPath("dist/assembly"));
const template = JSON.stringify(source).replace(
  '"StreamViewType":"KEYS_ONLY"',
  '"StreamViewType":"NEW_AND_OLD_IMAGES"',
);
writeFileSync(join(assemblyDir, "template.json"), template);
writeFileSync(join(assemblyDir, "assets.json"), JSON.stringify(Object.fromEntries(assets)));

const memory = useStack({ assemblyDir });
const guestSession = () => newSession(memory.orchestrator, { turns: numberedTurns(2) });

/** As if TTL took META before any other item. Gives the keys that the purge leaves. */
async function afterExpiry(sessionId: string) {
  await memory.table.client.delete({ TableName: memory.table.name, Key: metaKey(sessionId) });
  await memory.stack.idle();
  return sortKeysOf(memory, sessionId);
}

test("a guest's items are left to TTL, and an erasure still deletes them", async () => {
  const sessionId = await guestSession();
  expect(await afterExpiry(sessionId)).toHaveLength(4);

  expect(await memory.privacy.eraseSession({ sessionId })).toMatchObject({ itemsErased: 4 });
  expect(await sortKeysOf(memory, sessionId)).toEqual([]);
});

test("a guest's files go at once", async () => {
  const { sessionId } = await sessionWith(memory);
  await memory.table.client.update({
    TableName: memory.table.name,
    Key: metaKey(sessionId),
    UpdateExpression: "REMOVE customer_id",
  });
  expect(objectsOf(memory, sessionId)).toHaveLength(1);
  expect(await afterExpiry(sessionId)).toHaveLength(2);
  expect(objectsOf(memory, sessionId)).toEqual([]);
});

test.each<[string, (sessionId: string) => Promise<unknown>]>([
  ["signed in", (sessionId) => memory.orchestrator.updateSession({ sessionId, customerId: uniqueId() })],
  ["has a tombstone", (sessionId) => memory.table.set(sessionId, "META", "erased_at", Date.now())],
  ["was cleared", (sessionId) => memory.table.set(sessionId, "META", "generation", Date.now() + 1000)],
  [
    "ends before its items would",
    (sessionId) => memory.table.set(sessionId, "META", "ttl", Math.floor(Date.now() / 1000) + 600),
  ],
])("the items of a session that %s are purged", async (_, change) => {
  const sessionId = await guestSession();
  await change(sessionId);
  expect(await afterExpiry(sessionId)).toEqual([]);
});

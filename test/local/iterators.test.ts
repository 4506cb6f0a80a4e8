import { ClassicLevel } from "classic-level";
import { expect, onTestFinished, test, vi } from "vitest";
import { openDataFolder } from "../../local/data-folder.js";
import { embeddedEngine } from "../../local/dynamodb/engine.js";
import { temporaryFolder } from "../support/hooks.js";

test("no read of the embedded engine leaves a LevelDB iterator open, even one that stops early", async () => {
  const folder = await openDataFolder(await temporaryFolder());
  const engine = await embeddedEngine(folder, () => undefined);
  onTestFinished(() => engine.close().then(() => folder.close()));
  const TableName = "Items";
  await engine.send("CreateTable", {
    TableName,
    BillingMode: "PAY_PER_REQUEST",
    KeySchema: [{ AttributeName: "pk", KeyType: "HASH" }],
    AttributeDefinitions: [{ AttributeName: "pk", AttributeType: "S" }],
  });
  for (let n = 0; n < 50; n++) {
    const put = () => engine.send("PutItem", { TableName, Item: { pk: { S: `${n}` } } });
    await expect.poll(put).toMatchObject({ status: 200 });
  }
  const opened = vi.spyOn(ClassicLevel.prototype, "attachResource");
  const closed = vi.spyOn(ClassicLevel.prototype, "detachResource");

  const byKey = { KeyConditionExpression: "pk = :pk", ExpressionAttributeValues: { ":pk": { S: "1" } } };
  expect((await engine.send("Query", { TableName, ...byKey })).body).toMatchObject({ Count: 1 });
  expect((await engine.send("Scan", { TableName })).body).toMatchObject({ Count: 50 });
  expect((await engine.send("Scan", { TableName, Limit: 2 })).body).toMatchObject({ Count: 2 });
  expect((await engine.send("ListTables", {})).body).toMatchObject({ TableNames: [TableName] });

  expect(opened.mock.calls.length).toBeGreaterThanOrEqual(4);
  await expect.poll(() => opened.mock.calls.length - closed.mock.calls.length, { timeout: 5000 }).toBe(0);
});

import { expect, test } from "vitest";
import { declared } from "../attachments/support.js";
import { png } from "./files.js";
import { useConsole } from "./hooks.js";
import { inspectBothWidths } from "./inspect.js";

const { holding } = useConsole();

test("refused text, a call that was set aside and an upload under way are each shown as what they are", async () => {
  const toolCalls = [{ id: "c", name: "refund", arguments: "{}" }];
  const turns = [
    { responseId: "m1", content: "Refund me" },
    { role: "ASSISTANT", toolCalls, answerId: "first", superseded: true },
  ];
  const { agent, customer } = await holding({ turns }, { polling: false });
  const tags = () => agent.transcript.locator(".turn-mark > .tag").allTextContents();
  const forTheRecord = { replyTo: "m1", answerId: "second", evenIfHandedOff: true };
  const refused = { ...forTheRecord, role: "ASSISTANT", responseId: "r1", toolCalls };
  await customer.say("I am refunding your $80 now.", refused);
  await customer.say("Refunded", { ...forTheRecord, role: "TOOL", toolCallId: "c" });
  const photo = { ...declared({ bytes: png() }), mediaType: "image/png", name: "torn.png" };
  const withPhoto = (notKept: string) =>
    customer.say("Look", { responseId: "m2", attachments: [{ ...photo, notKept }] });
  await withPhoto("UPLOADING");
  await expect.poll(tags).toEqual(["Set aside", "Not sent", "Uploading"]);
  await inspectBothWidths(agent.page, "marks");

  await withPhoto("OUTAGE");
  await expect.poll(tags).toEqual(["Set aside", "Not sent", "Not kept"]);
  await customer.say("I am refunding your $80 now.", { ...refused, shown: true });
  await expect.poll(tags).toEqual(["Set aside", "Not kept"]);
});

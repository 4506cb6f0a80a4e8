export interface DemoTurn {
  readonly role: "USER" | "ASSISTANT" | "TOOL";
  readonly content: string | null;
  readonly toolCalls?: readonly { id: string; name: string; arguments: string }[] | null;
  readonly toolCallId?: string;
}

export const customerId = "demo-customer";

export const pageContext = { page: "series", title: "Yotsuba&!" };

export const conversation: readonly DemoTurn[] = [
  { role: "USER", content: "My niece is nine and just finished Yotsuba&! What should she read next?" },
  {
    role: "ASSISTANT",
    content: "Try Chi's Sweet Home (チーズスイートホーム). It is just as gentle, and it stars a kitten.",
  },
  { role: "USER", content: "She loves cats. Could volume 1 get here by Saturday?" },
  {
    role: "ASSISTANT",
    content: null,
    toolCalls: [{ id: "call-1", name: "check_stock", arguments: '{"title":"Chi\'s Sweet Home","volume":1}' }],
  },
  { role: "TOOL", toolCallId: "call-1", content: '{"inStock":4,"arrives":"Thursday"}' },
  { role: "ASSISTANT", content: "Yes: we have four copies, and one would reach you on Thursday." },
];

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type Dialect, DIALECTS, type Part, repliesIn } from "./dialects.js";
import { stringsIn, Transcript, user } from "./support.js";

const word = fc.stringMatching(/^[a-z]{1,20}$/);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(word, fc.integer(), fc.boolean()),
    fc.uint8Array({ minLength: 1, maxLength: 4 }),
    fc.array(tie("value"), { minLength: 1, maxLength: 2 }),
    fc.dictionary(fc.constantFrom("k", "$text", "$$", "$bytes", "id"), tie("value"), {
      minKeys: 1,
      noNullPrototype: true,
    }),
  ),
}));
const extra = fc.dictionary(fc.constantFrom("x_a", "xB", "$x"), value, { maxKeys: 2, noNullPrototype: true });
const id = fc.oneof(fc.uuid(), fc.constantFrom("", "functions.stock:0", "呼", "x".repeat(620)));
const input = fc.record(
  { volume: fc.nat(), reasoning: word, $ref: word },
  { requiredKeys: [], noNullPrototype: true },
);

const text = fc.record({ kind: fc.constant("text"), text: word, extra });
const call = fc.record({ kind: fc.constant("call"), id, input, extra });
const aside = fc.oneof(
  text,
  fc.record({ kind: fc.constant("reasoning"), text: word.map((each) => `THOUGHT ${each}`), extra }),
  fc.record({ kind: fc.constant("unknown"), text: word.map((each) => `NOVELTY ${each}`), extra }),
);
const replyWith = (needed: fc.Arbitrary<Part[]>) =>
  fc.record({
    extra,
    parts: fc.tuple(needed, fc.array(aside, { maxLength: 3 })).chain((lists) => {
      const parts = lists.flat();
      return fc.shuffledSubarray(parts, { minLength: parts.length });
    }),
  });
const exchange = fc
  .tuple(
    fc.array(replyWith(fc.array(call, { minLength: 1, maxLength: 3 })), { maxLength: 2 }),
    fc.array(replyWith(fc.tuple(text)), { maxLength: 1 }),
  )
  .map((replies) => replies.flat());

async function play(transcript: Transcript, dialect: Dialect, replies: { parts: Part[]; extra: object }[]) {
  await transcript.save([user("Volume 3?")]);
  for (const { parts, extra: fields } of replies) {
    await transcript.save(dialect.read(dialect.reply(parts, fields)));
    for (const part of parts) {
      if (part.kind === "call")
        await transcript.save(dialect.read(dialect.result(part.id, `RESULT ${transcript.stored.length}.`)));
    }
  }
}

const resultsIn = (from: unknown) => [
  ...new Set(
    stringsIn(from)
      .join()
      .match(/RESULT \d+\./g),
  ),
];

describe.each(Object.entries(DIALECTS))("%s", (_, dialect) => {
  test("replies come back equal in their own exchange, with their results, masked or not", async () => {
    const property = fc.asyncProperty(exchange, fc.boolean(), async (all, masks) => {
      // A final reply ends the exchange.
      const replies = all.filter(({ parts }) => parts.some(({ kind }) => kind === "call"));
      const transcript = new Transcript(masks ? (said) => said.replaceAll("SECRET", "*") : undefined);
      await play(transcript, dialect, replies);
      const prompt = dialect.prompt({ turns: transcript.stored });
      expect(repliesIn(prompt)).toEqual(
        repliesIn(replies.map((reply) => dialect.reply(reply.parts, reply.extra))),
      );
      expect(resultsIn(prompt)).toEqual(resultsIn(transcript.stored));
    });
    await fc.assert(property, { seed: 12, numRuns: 150 });
  });

  test("masking reaches every part and unknown field, and leaves a valid prompt", async () => {
    const extra = { x_note: "a SECRET" };
    const parts: Part[] = [
      ...(["reasoning", "unknown", "text"] as const).map((kind) => ({ kind, text: "my SECRET", extra })),
      { kind: "call", id: "a", input: { card: "SECRET" }, extra },
    ];
    const transcript = new Transcript((said) => said.replaceAll("SECRET", "*"));
    await play(transcript, dialect, [{ parts, extra }]);
    expect(JSON.stringify(transcript.stored)).not.toContain("SECRET");
    for (const turns of [transcript.stored, transcript.held])
      expect(dialect.faults(dialect.prompt({ turns }))).toEqual([]);
  });

  test("every later prompt is valid in every format, wherever the window is cut", async () => {
    const property = fc.asyncProperty(
      fc.array(exchange, { minLength: 1, maxLength: 2 }),
      async (exchanges) => {
        const transcript = new Transcript();
        for (const replies of exchanges) await play(transcript, dialect, replies);
        const { stored } = await transcript.save([user("Thanks")]);

        for (const reader of Object.values(DIALECTS)) {
          for (const omittedTurns of stored.keys()) {
            const turns = stored.slice(omittedTurns);
            const prompt = reader.prompt({ turns, omittedTurns });
            const said = stringsIn(prompt).join();
            expect(reader.faults(prompt)).toEqual([]);
            expect(resultsIn(prompt).sort()).toEqual(resultsIn(turns).sort());
            // An unknown part may name something on the provider's side. OpenAI's `annotations` are known not to.
            expect(said).not.toMatch(reader === DIALECTS.openAI ? /THOUGHT/ : /THOUGHT|NOVELTY/);
          }
        }
      },
    );
    await fc.assert(property, { seed: 12, numRuns: 15 });
  });

  test("an open exchange is valid in the other formats, and each prompt begins with the one before", async () => {
    const property = fc.asyncProperty(exchange, async (replies) => {
      const transcript = new Transcript();
      await play(transcript, dialect, replies);
      const { stored } = transcript;
      const ends = [...stored.keys()].filter(
        (at) => stored[at]!.role !== "ASSISTANT" && stored[at + 1]?.role !== "TOOL",
      );
      for (const reader of Object.values(DIALECTS)) {
        const prompts = ends.map((end) => reader.prompt({ turns: stored.slice(0, end + 1) }));
        prompts.forEach((prompt, at) => {
          expect(prompts.at(-1)!.slice(0, prompt.length), `prompt ${at}`).toEqual(prompt);
          if (reader !== dialect) expect(reader.faults(prompt)).toEqual([]);
        });
      }
    });
    await fc.assert(property, { seed: 12, numRuns: 25 });
  });
});

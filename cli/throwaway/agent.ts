import { randomUUID } from "node:crypto";
import { post } from "../../client/api/post.js";
import { decode, encode, type InputOf, type Payload, resultsOf } from "../../client/api/wire.js";
import { isMemoryError, kindOf } from "../../client/errors.js";
import { MemoryError } from "../../client/index.js";
import type { ReplyInput } from "../../model/api.js";
import type { ResultOf } from "../../model/documents.js";
import { unavailable } from "../../model/errors.js";
import { AGENT_FIELDS } from "./agent-fields.js";

type AgentField = (typeof AGENT_FIELDS)[number];

/** A field with no required argument can be called with none. */
type Method<Input, Result> =
  Record<string, never> extends Input
    ? (input?: Input) => Promise<Result>
    : (input: Input) => Promise<Result>;

type Methods = { readonly [Field in AgentField]: Method<InputOf<Field>, ResultOf<Field>> };

/**
 * Someone at the console, with a method for each field of schema.graphql that they can use. A method takes
 * the field's arguments, or its `input`, makes one attempt, and throws a `MemoryError` if it is refused.
 */
export interface TestAgent extends Omit<Methods, "reply"> {
  readonly agentId: string;
  readonly agentName: string;
  /** Without a `responseId`, each call is a new reply. */
  readonly reply: Method<Omit<ReplyInput, "responseId"> & { responseId?: string }, ResultOf<"reply">>;
}

/** AppSync's own limit. */
const TIMEOUT_MS = 30_000;

/** @internal */
export function agentWith(graphqlUrl: string, token: string): TestAgent {
  async function call(field: AgentField, args: object = {}): Promise<unknown> {
    const calls = [{ field, args }] as const;
    const headers = { authorization: token, "content-type": "application/json" };
    try {
      const { status, text } = await post(
        graphqlUrl,
        headers,
        encode(calls),
        AbortSignal.timeout(TIMEOUT_MS),
      );
      const [result] = resultsOf(calls, status, decode(text) as Payload | undefined);
      if (isMemoryError(result)) throw result;
      return result;
    } catch (error) {
      // The `testing` bundle can hold its own copy of `MemoryError`, which the user's
      // `isMemoryError` would not recognise.
      throw new MemoryError(
        isMemoryError(error) ? { type: error.errorType, message: error.message } : unavailable(kindOf(error)),
      );
    }
  }

  const methods = Object.fromEntries(
    AGENT_FIELDS.map((field) => [field, (args?: object) => call(field, args)]),
  ) as unknown as Methods;
  const claims = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  const { sub, name } = JSON.parse(claims) as { sub: string; name: string };
  return {
    ...methods,
    agentId: sub,
    agentName: name,
    reply: (input) => methods.reply({ ...input, responseId: input.responseId ?? randomUUID() }),
  };
}

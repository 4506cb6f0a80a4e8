import {
  type DocumentNode,
  GraphQLError,
  type GraphQLSchema,
  Kind,
  Lexer,
  NoFragmentCyclesRule,
  NoSchemaIntrospectionCustomRule,
  NoUnusedFragmentsRule,
  parse,
  Source,
  specifiedRules,
  TokenKind,
  UniqueFragmentNamesRule,
  validate,
  type ValidationRule,
  ValuesOfCorrectTypeRule,
} from "graphql";
import { LRUCache } from "lru-cache";
import { errorEntry, malformed, Refusal, refusal } from "../errors.js";
import type { ApiProperties } from "../resources.js";
import { describeSyntaxError, MAX_ERRORS, QuietValuesRule } from "./input-errors.js";
import { walkFields } from "./selections.js";

// The local stack's own limits. They keep one query from stalling the process.
const MAX_TOKENS = 15_000;
const MAX_NAME_LENGTH = 255;
const MAX_NESTING = 100;
const MAX_SELECTIONS = 10_000;
const MAX_REPEATS = 50;

const OPENERS: readonly TokenKind[] = [TokenKind.BRACE_L, TokenKind.BRACKET_L];
const CLOSERS: readonly TokenKind[] = [TokenKind.BRACE_R, TokenKind.BRACKET_R];

/** Gives a function that parses and validates a query, or throws a `Refusal`. */
export function createDocumentLoader(
  schema: GraphQLSchema,
  api: ApiProperties,
): (query: string) => DocumentNode {
  const cache = new LRUCache<string, DocumentNode>({
    max: 500,
    maxSize: 1_000_000,
    sizeCalculation: (_document, query) => query.length,
  });
  const rules = specifiedRules.map((rule) => (rule === ValuesOfCorrectTypeRule ? QuietValuesRule : rule));
  if (api.IntrospectionConfig === "DISABLED") rules.push(NoSchemaIntrospectionCustomRule);

  function check(document: DocumentNode, against: readonly ValidationRule[]): void {
    const errors = validate(schema, document, against, { maxErrors: MAX_ERRORS });
    if (errors.length === 0) return;
    const entries = errors.map(({ message, locations = [] }) =>
      errorEntry(`Validation error: ${message}`, { locations }),
    );
    throw new Refusal(200, entries);
  }

  return (query) => {
    const known = cache.get(query);
    if (known) return known;
    const document = parseWithinLimits(query);
    check(document, [UniqueFragmentNamesRule, NoFragmentCyclesRule, NoUnusedFragmentsRule]);
    checkExpandedSize(document, api.QueryDepthLimit);
    check(document, rules);
    cache.set(query, document);
    return document;
  };
}

function parseWithinLimits(query: string): DocumentNode {
  const source = new Source(query);
  try {
    const lexer = new Lexer(source);
    for (let tokens = 1, depth = 0; lexer.advance().kind !== TokenKind.EOF; tokens++) {
      if (OPENERS.includes(lexer.token.kind)) depth++;
      if (CLOSERS.includes(lexer.token.kind)) depth--;
      if (depth > MAX_NESTING) throw malformed(`The query is nested more than ${MAX_NESTING} deep.`);
      if (lexer.token.kind === TokenKind.NAME && lexer.token.value.length > MAX_NAME_LENGTH) {
        throw malformed(`The query has a name of more than ${MAX_NAME_LENGTH} characters.`);
      }
      if (tokens > MAX_TOKENS) throw malformed(`The query has more than ${MAX_TOKENS} tokens.`);
    }
    return parse(source);
  } catch (error) {
    throw error instanceof GraphQLError ? new Refusal(400, [describeSyntaxError(error)]) : error;
  }
}

/** Fragments can multiply a short query, and validation is quadratic in the repeats of a field. */
function checkExpandedSize({ definitions }: DocumentNode, depthLimit = 0): void {
  const named = definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  if (named.length > MAX_NESTING) throw malformed(`The query has more than ${MAX_NESTING} fragments.`);
  const fragments = Object.fromEntries(named.map((fragment) => [fragment.name.value, fragment]));
  let selections = 0;
  function includes(): boolean {
    if (++selections > MAX_SELECTIONS)
      throw malformed(`The query has more than ${MAX_SELECTIONS} selections.`);
    return true;
  }

  for (const operation of definitions.filter((definition) => definition.kind === Kind.OPERATION_DEFINITION)) {
    const repeats = new Map<string, number>();
    for (const [path] of walkFields(operation.selectionSet, { fragments, includes })) {
      const count = (repeats.get(path) ?? 0) + 1;
      const depth = path.split("/").length;
      repeats.set(path, count);
      if (count > MAX_REPEATS) throw malformed(`The query selects one field more than ${MAX_REPEATS} times.`);
      if (depth > MAX_NESTING) throw malformed(`The query is nested more than ${MAX_NESTING} deep.`);
      if (depthLimit > 0 && depth > depthLimit) {
        throw refusal(200, "QueryDepthLimitReached", `The query is deeper than the limit of ${depthLimit}.`);
      }
    }
  }
}

import { type AnyNode, type Identifier, type Literal, parse, type Program } from "acorn";
import { full } from "acorn-walk";
import { isObject } from "../json.js";
import { type Realm, unsupported } from "./realm.js";

export interface Handlers {
  request(context: object): unknown;
  response(context: object): unknown;
}

export interface Bundle {
  readonly code: string;
  /** Evaluates the module afresh, so that no top-level state outlives a handler call. */
  load(): Handlers;
}

const MAX_CODE_BYTES = 32 * 1024;
const MAX_LOOP_ITERATIONS = 1000;
const PACKAGE = "@aws-appsync/utils";

const BANNED_NODES: Partial<Record<AnyNode["type"], string>> = {
  TryStatement: "try",
  ThrowStatement: "throw",
  WhileStatement: "while",
  DoWhileStatement: "do-while",
  ForStatement: "A three-part for",
  ContinueStatement: "continue",
  LabeledStatement: "A label",
  ClassDeclaration: "class",
  ClassExpression: "class",
  NewExpression: "new",
  ThisExpression: "this",
  ImportExpression: "import()",
};
const BANNED_OPERATORS = ["++", "--", "~", "in", "instanceof"];
const ORDERINGS = ["<", "<=", ">", ">="];

interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Compiles an ES module whose only import is `@aws-appsync/utils`, given here as `imports`. */
export function compileBundle(realm: Realm, imports: object, name: string, code: string): Bundle {
  const bytes = Buffer.byteLength(code);
  if (bytes > MAX_CODE_BYTES)
    throw new Error(`its code is ${bytes} bytes, and the limit is ${MAX_CODE_BYTES}`);
  const program = parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true });
  const evaluate = realm.compile(
    toFunctionBody(program, code),
    ["$imports", "$bounded", "$coalesce", "$numeric"],
    name,
  );
  const load = (): Handlers => evaluate(imports, bounded, coalesce, numeric) as Handlers;
  const handlers = load();
  if (typeof handlers.request !== "function" || typeof handlers.response !== "function") {
    throw new Error("its code must export the functions request and response");
  }
  return { code, load };
}

function toFunctionBody(program: Program, code: string): string {
  const imported: string[] = [];
  const exported: string[] = [];
  const edits: Edit[] = [];
  full(program, (node) => {
    const banned = bannedSyntax(node);
    if (banned) throw new Error(`${banned} is not valid APPSYNC_JS (line ${node.loc?.start.line ?? 0})`);

    if (node.type === "ImportDeclaration") {
      for (const specifier of node.specifiers) {
        if (node.source.value !== PACKAGE || specifier.type !== "ImportSpecifier") {
          throw new Error(`only named imports from ${PACKAGE} are supported`);
        }
        imported.push(`${nameOf(specifier.imported)}: ${specifier.local.name}`);
      }
      edits.push({ start: node.start, end: node.end, text: "" });
    } else if (node.type === "ExportNamedDeclaration") {
      const { declaration, specifiers } = node;
      exported.push(...specifiers.map((each) => `${nameOf(each.exported)}: ${nameOf(each.local)}`));
      if (declaration?.type === "FunctionDeclaration") exported.push(declaration.id.name);
      for (const { id } of declaration?.type === "VariableDeclaration" ? declaration.declarations : []) {
        if (id.type === "Identifier") exported.push(id.name);
      }
      edits.push({ start: node.start, end: declaration?.start ?? node.end, text: "" });
    } else if (node.type === "ForOfStatement" || node.type === "ForInStatement") {
      const { start, end } = node.right;
      edits.push({ start, end: start, text: " $bounded((" }, { start: end, end, text: "))" });
    } else if (node.type === "LogicalExpression" && node.operator === "??") {
      const { start, end } = node;
      const operator = code.indexOf("??", node.left.end);
      edits.push({ start, end: start, text: " $coalesce(" }, { start: end, end, text: ")" });
      edits.push({ start: operator, end: operator + 2, text: "," });
    } else if (node.type === "BinaryExpression" && ORDERINGS.includes(node.operator)) {
      const { start, end } = node.left;
      edits.push({ start, end: start, text: " $numeric(" }, { start: end, end, text: ")" });
    }
  });
  const body = edits
    .sort((a, b) => b.start - a.start)
    .reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), code);
  return `"use strict"; const { ${imported.join()} } = $imports; ${body}\nreturn { ${exported.join()} };`;
}

function bannedSyntax(node: AnyNode): string | undefined {
  if ("operator" in node && BANNED_OPERATORS.includes(node.operator)) return node.operator;
  if ("regex" in node) return "A regular expression literal";
  if ("generator" in node && (node.generator || node.async)) return "An async or generator function";
  return BANNED_NODES[node.type];
}

function nameOf(node: Identifier | Literal): string {
  return node.type === "Identifier" ? node.name : JSON.stringify(node.value);
}

/** Unlike JavaScript, AppSync evaluates both sides of `??`. */
function coalesce(value: unknown, fallback: unknown): unknown {
  return value ?? fallback;
}

/**
 * Refuses to order strings with `<` or `>`, since AWS does not say how APPSYNC_JS compares them.
 */
function numeric(value: unknown): unknown {
  return typeof value === "string" ? unsupported("Ordering strings with < or >") : value;
}

function bounded(subject: ArrayLike<unknown> | null | undefined): unknown {
  const size = isObject(subject) ? Object.keys(subject).length : (subject?.length ?? 0);
  if (size > MAX_LOOP_ITERATIONS)
    throw new RangeError(`A loop may run ${MAX_LOOP_ITERATIONS} times at most.`);
  return subject;
}

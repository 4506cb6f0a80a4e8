/** Finds what the APPSYNC_JS runtime would refuse in a bundle. AppSync's ESLint plugin misses much of it. */
import { type AnyNode, type Function as FunctionNode, type Pattern, parse } from "acorn";
import { fullAncestor } from "acorn-walk";

const MAX_BYTES = 32_000;

const words = (list: string) => new Set(list.trim().split(/\s+/));

const SYNTAX = words(`
  Program ImportDeclaration ImportSpecifier ExportNamedDeclaration ExportSpecifier
  FunctionDeclaration ArrowFunctionExpression FunctionExpression VariableDeclaration VariableDeclarator
  BlockStatement ExpressionStatement EmptyStatement ReturnStatement IfStatement SwitchStatement SwitchCase
  BreakStatement ForOfStatement ForInStatement
  Identifier Literal TemplateLiteral TemplateElement ArrayExpression ObjectExpression Property SpreadElement
  ObjectPattern ArrayPattern RestElement MemberExpression ChainExpression CallExpression
  UnaryExpression BinaryExpression LogicalExpression ConditionalExpression AssignmentExpression
`);
const BANNED_OPERATORS = words("~ in instanceof");
const GLOBAL_VALUES = words("undefined NaN");
const GLOBAL_OBJECTS = new Map([
  ["Math", words("random min max round floor ceil")],
  ["Number", words("isFinite isNaN")],
  ["Object", words("assign entries hasOwn keys values")],
  ["JSON", words("parse stringify")],
  ["console", words("log error")],
]);
const CALLBACK_METHODS = words(
  "every filter find findIndex findLast findLastIndex flatMap forEach map reduce reduceRight some",
);
// A bundle has no types, so `includes`, which arrays have and strings lack, is refused on both.
const METHODS = words(`
  charAt concat startsWith endsWith indexOf lastIndexOf slice split replace replaceAll
  toLowerCase toUpperCase trim trimStart trimEnd
  fill flat join pop push reverse shift sort splice unshift ${[...CALLBACK_METHODS].join(" ")}
`);

/** One line for each problem; none if the code is fit to deploy. */
export function problemsIn(code: string): string[] {
  const program = parse(code, { ecmaVersion: "latest", sourceType: "module" });
  const problems = new Set<string>();
  if (Buffer.byteLength(code) >= MAX_BYTES) problems.add("size: 32 KB or more");

  const imported = new Set<string>();
  const declared = new Map<string, AnyNode[]>();
  const functions: { name: string; node: AnyNode; scope: AnyNode }[] = [];
  const declare = (pattern: Pattern, scope: AnyNode) => {
    for (const name of namesIn(pattern)) declared.set(name, [...(declared.get(name) ?? []), scope]);
  };

  fullAncestor(program, (node, _, ancestors) => {
    const scope = ancestors.slice(0, -1).findLast(isFunction) ?? program;
    if (node.type === "ImportDeclaration") {
      if (node.source.value !== "@aws-appsync/utils") problems.add(`import: ${String(node.source.value)}`);
      for (const { local } of node.specifiers) imported.add(local.name);
    }
    if (isFunction(node)) for (const parameter of node.params) declare(parameter, node);
    if (node.type === "VariableDeclarator") declare(node.id, scope);
    if (node.type === "FunctionDeclaration" && node.id) {
      declare(node.id, scope);
      functions.push({ name: node.id.name, node, scope });
    }
    if (
      node.type === "VariableDeclarator" &&
      node.id.type === "Identifier" &&
      node.init &&
      isFunction(node.init)
    ) {
      functions.push({ name: node.id.name, node: node.init, scope });
    }
  });

  const calls = new Map<AnyNode, Set<AnyNode>>(functions.map(({ node }) => [node, new Set()]));
  fullAncestor(program, (node, _, ancestors) => {
    const parent = ancestors[ancestors.length - 2];
    const problem = syntaxProblem(node, parent) ?? methodProblem(node, imported);
    if (problem) problems.add(problem);
    if (node.type !== "Identifier" || imported.has(node.name) || isBinding(node, parent)) return;

    const scope = ancestors.findLast((ancestor) => declared.get(node.name)?.includes(ancestor));
    const named = functions.find((found) => found.name === node.name && found.scope === scope)?.node;
    if (!scope) {
      if (!isAllowedGlobal(node.name, parent)) problems.add(`global: ${node.name}`);
    } else if (named) {
      const isCalled = parent.type === "CallExpression" && parent.callee === node;
      if (!isCalled && !isCallback(node, parent)) problems.add(`function as a value: ${node.name}`);
      for (const caller of ancestors) calls.get(caller)?.add(named);
    }
  });

  for (const { name, node, scope } of functions) {
    // AWS shows arrow functions only at the top level and as callbacks, and its RFC doubted any other.
    if (scope !== program) problems.add(`named inner function: ${name}`);
    const reached = new Set(calls.get(node));
    for (const callee of reached) for (const next of calls.get(callee) ?? []) reached.add(next);
    if (reached.has(node)) problems.add(`recursion: ${name}`);
  }
  return [...problems];
}

function syntaxProblem(node: AnyNode, parent: AnyNode) {
  // A parameter's default is fine; one inside a destructuring pattern sometimes fails.
  const isParameterDefault = node.type === "AssignmentPattern" && isFunction(parent);
  if (!SYNTAX.has(node.type) && !isParameterDefault) return `syntax: ${node.type}`;
  if ("operator" in node && BANNED_OPERATORS.has(node.operator)) return `operator: ${node.operator}`;
  if (node.type === "Literal" && (node.regex ?? node.bigint)) return `literal: ${String(node.raw)}`;
  if (!isFunction(node)) return undefined;
  if (node.async || node.generator) return "syntax: async or generator function";
  const isNamed = node.type === "FunctionDeclaration" || parent.type === "VariableDeclarator";
  return isNamed || isCallback(node, parent) ? undefined : "function as a value";
}

function methodProblem(node: AnyNode, imported: Set<string>) {
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return undefined;
  let root: AnyNode = node.callee;
  while (root.type === "MemberExpression") root = root.object;
  if (root.type === "Identifier" && (imported.has(root.name) || GLOBAL_OBJECTS.has(root.name)))
    return undefined;

  const method = propertyOf(node.callee);
  if (method === "sort" && node.arguments.length > 0) return "method: sort with a comparator";
  const [separator] = node.arguments;
  if (method === "split" && separator?.type === "Literal" && separator.value === "")
    return 'method: split("")';
  return METHODS.has(method) ? undefined : `method: ${method}`;
}

const isAllowedGlobal = (name: string, parent: AnyNode) =>
  GLOBAL_VALUES.has(name) || GLOBAL_OBJECTS.get(name)?.has(propertyOf(parent));

const isCallback = (node: AnyNode, parent: AnyNode) =>
  parent.type === "CallExpression" &&
  parent.arguments[0] === node &&
  CALLBACK_METHODS.has(propertyOf(parent.callee));

const isBinding = (node: AnyNode, parent: AnyNode) => "id" in parent && parent.id === node;

const isFunction = (node: AnyNode): node is AnyNode & FunctionNode => node.type.includes("Function");

const propertyOf = (node: AnyNode) =>
  node.type === "MemberExpression" && !node.computed && "name" in node.property
    ? node.property.name
    : "[computed]";

function namesIn(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((part) => namesIn(part.type === "Property" ? part.value : part));
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "RestElement":
      return namesIn(pattern.argument);
    case "AssignmentPattern":
      return namesIn(pattern.left);
    default:
      return [];
  }
}

export interface Operation {
  readonly field: string;
  readonly query: string;
}

/** `types` gives the GraphQL type of each argument. */
export function operation(
  kind: "query" | "mutation" | "subscription",
  field: string,
  types: Record<string, string>,
  selection: string,
): Operation {
  const declared = Object.entries(types).map(([name, type]) => `$${name}: ${type}`);
  const passed = Object.keys(types).map((name) => `${name}: $${name}`);
  return { field, query: `${kind} ${field}(${declared.join()}) { ${field}(${passed.join()}) ${selection} }` };
}

// A program written against a release keeps working.

import { readFileSync } from "node:fs";
import { buildSchema, findBreakingChanges, findDangerousChanges, parse, print, validate } from "graphql";
import { describe, expect, test } from "vitest";
import { projectPath } from "../support/paths.js";
import { releases } from "./release.js";

const schemaOf = (text: string) =>
  buildSchema(`scalar AWSJSON scalar AWSDateTime ${text}`, { assumeValidSDL: true });

const current = schemaOf(readFileSync(projectPath("schema.graphql"), "utf8"));

/** Who may reach each type and field, and what each subscription hears, as one line a fact. */
function directivesOf(schema: typeof current) {
  const nodes = Object.values(schema.getTypeMap()).flatMap((type) => [
    { place: type.name, node: type.astNode },
    ...Object.values("getFields" in type ? type.getFields() : {}).map((field) => ({
      place: `${type.name}.${field.name}`,
      node: field.astNode,
    })),
  ]);
  return nodes.flatMap(({ place, node }) =>
    (node?.directives ?? []).flatMap(({ name, arguments: args }) => [
      `${place} @${name.value}`,
      ...args.flatMap(({ value }) => value.values.map((item) => `${place} @${name.value} ${print(item)}`)),
    ]),
  );
}

describe.each(releases)("release $name", (release) => {
  const released = schemaOf(release.text("schema.graphql"));

  test("the schema has no breaking change, and keeps its defaults", () => {
    // `agentsOnline` is null in a case in which the whole call used to fail.
    const isExcused = ({ description }) =>
      description === "Updates.agentsOnline changed type from Int! to Int.";
    expect(findBreakingChanges(released, current).filter((change) => !isExcused(change))).toEqual([]);
    const changes = findDangerousChanges(released, current);
    // A window's defaults now depend on the session, so the schema cannot state them.
    const isOfWindow = ({ description }) =>
      /(context|resume) arg (maxTurns|window) .* removed/i.test(description);
    expect(
      changes.filter((change) => change.type === "ARG_DEFAULT_VALUE_CHANGE" && !isOfWindow(change)),
    ).toEqual([]);
  });

  test("every caller still reaches its fields, and every subscription hears its mutations", () => {
    const kept = new Set(directivesOf(current));
    expect(directivesOf(released).filter((fact) => !kept.has(fact))).toEqual([]);
  });

  test.each(["client", "console"])("each document of its %s is still valid", (sender) => {
    const documents: string[] = release.json("documents.json")[sender];
    expect(documents.length).toBeGreaterThan(10);
    expect(documents.flatMap((document) => validate(current, parse(document)))).toEqual([]);
  });
});

import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { projectPath } from "../support/paths.js";
import { docs, examples, read } from "./pages.js";

const SOURCE = ["cdk", "cli", "client", "lambda", "local", "model", "resolvers", "testing", "web-chat"];

const proseOf = (page: string) => read(page).replace(/```[^]*?```/g, "");

const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

/** Each as a path from the project's root, with any anchor. */
const linksOf = (page: string) =>
  [...proseOf(page).matchAll(/\]\((?!https:)([^)]+)\)/g)].map(([, link]) =>
    link.startsWith("#") ? page + link : join(dirname(page), link),
  );

function isBroken(link: string) {
  const [file, anchor] = link.split("#");
  return !existsSync(projectPath(file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
}

function isShipped(link: string) {
  const { files } = JSON.parse(read("package.json")) as { files: string[] };
  const patterns = ["README.md", ...files].map((each) => each.replaceAll(".", "\\.").replace("*", "[^/]*"));
  return new RegExp(`^(${patterns.join("|")})($|[/#])`).test(link);
}

test.each(["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...docs])(
  "every link of %s leads somewhere",
  (page) => {
    expect(linksOf(page).filter(isBroken)).toEqual([]);
  },
);

test("the README lists every page", () => {
  expect(linksOf("README.md")).toEqual(expect.arrayContaining(docs));
});

test("the manual links to each example", () => {
  expect(docs.flatMap(linksOf)).toEqual(expect.arrayContaining(examples));
});

test("each page that the source names exists, and is in the package", () => {
  const named = [...SOURCE, "python/src", "web-console/src"]
    .flatMap((folder) =>
      readdirSync(projectPath(folder), { recursive: true, encoding: "utf8" }).map((name) =>
        join(folder, name),
      ),
    )
    .filter((path) => /\.(tsx?|py)$/.test(path))
    .concat("schema.graphql")
    .flatMap((path) => read(path).match(/\b(docs\/[\w-]+|README|CHANGELOG)\.md(#[\w-]+)?/g) ?? []);

  expect(named).toContain("docs/operations.md");
  expect(named.filter((link) => isBroken(link) || !isShipped(link))).toEqual([]);
  expect(isShipped("docs/console.png")).toBe(false);
});

// Rolls each entry point's declarations into one file, which holds only what a user can reach.

import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Plugin, rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import ts from "typescript";
import { CLIENT, ENTRY_POINTS, WIDGET_TYPES } from "./entry-points.js";

const DECLARATIONS = resolve("node_modules/.cache/declarations");
const SOURCES = { ...ENTRY_POINTS, widget: WIDGET_TYPES };

/** Users get these classes from the client, and never construct them. */
const MADE_BY_THE_CLIENT = ["Chat", "Exchange"];

function isInternal(member: ts.ClassElement): boolean {
  return (ts.getCombinedModifierFlags(member) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0;
}

/** Without this, the types of the transport and of the packages under it would become public. */
const withoutInternals: ts.TransformerFactory<ts.SourceFile | ts.Bundle> = (context) => (file) => {
  const { factory } = context;
  const privateConstructor = factory.createConstructorDeclaration(
    factory.createModifiersFromModifierFlags(ts.ModifierFlags.Private),
    [],
    undefined,
  );
  const visit = (node: ts.Node): ts.Node => {
    if (!ts.isClassDeclaration(node)) return node;
    const isMade = MADE_BY_THE_CLIENT.includes(node.name?.text ?? "");
    const members = node.members
      .filter((member) => !isInternal(member))
      .map((member) => (isMade && ts.isConstructorDeclaration(member) ? privateConstructor : member));
    const { modifiers, name, typeParameters, heritageClauses } = node;
    return factory.updateClassDeclaration(node, modifiers, name, typeParameters, heritageClauses, members);
  };
  return ts.visitEachChild(file, visit, context);
};

function emitDeclarations(): void {
  const { compilerOptions } = ts.readConfigFile("tsconfig.json", (path) => ts.sys.readFile(path)).config as {
    compilerOptions: object;
  };
  const program = ts.createProgram(Object.values(SOURCES), {
    ...ts.convertCompilerOptionsFromJson({ ...compilerOptions, lib: ["ES2023", "DOM"] }, ".").options,
    noEmit: false,
    incremental: false,
    declaration: true,
    stripInternal: true,
    rootDir: ".",
    outDir: DECLARATIONS,
  });
  rmSync(DECLARATIONS, { recursive: true, force: true });
  const { diagnostics } = program.emit(undefined, undefined, undefined, true, {
    afterDeclarations: [withoutInternals],
  });
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
}

const packagesStayImports: Plugin = {
  name: "packages-stay-imports",
  resolveId(id, importer) {
    if (importer === undefined) return null;
    if (!id.startsWith(".")) return false;
    const isClient = resolve(importer, "..", id) === join(DECLARATIONS, "client/index.js");
    return isClient ? { id: CLIENT, external: true } : null;
  },
};

/** The roll-up exports every class as a value, so `instanceof Chat` would compile and then fail. */
const madeClassesAreTypes: Plugin = {
  name: "made-classes-are-types",
  renderChunk: (code) =>
    code.replace(/^export \{.*/m, (line) =>
      line.replace(/\w+/g, (name) => (MADE_BY_THE_CLIENT.includes(name) ? `type ${name}` : name)),
    ),
};

export async function build(output: string): Promise<void> {
  emitDeclarations();
  for (const [name, source] of Object.entries(SOURCES)) {
    const declarations = await rollup({
      input: join(DECLARATIONS, source.replace(/\.ts$/, ".d.ts")),
      treeshake: { moduleSideEffects: false },
      plugins: [packagesStayImports, dts({ respectExternal: true }), madeClassesAreTypes],
    });
    for (const extension of ["d.ts", "d.cts"])
      await declarations.write({ file: join(output, `${name}.${extension}`) });
  }
}

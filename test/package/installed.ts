import { copyFile, mkdtemp, readdir, readFile, realpath, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { projectPath, spawnNode, temporaryFolder } from "../support/index.js";
import { addPeers, install, run, tarball, typeErrors } from "./project.js";

const INSTALL_TIMEOUT_MS = 20 * 60_000;
const MAX_INSTALLED_BYTES = 25e6;

/** The tests of a project that has installed the package from what `sourceIn` makes in a folder. */
export function testInstalledFrom(sourceIn: typeof tarball) {
  let project: string;
  const readJson = async (path: string) => JSON.parse(await readFile(join(project, path), "utf8"));

  beforeAll(async () => {
    const folder = await realpath(await mkdtemp(join(tmpdir(), "manga-memory-")));
    project = join(folder, "project");
    await install(project, await sourceIn(folder));
    return () => rm(folder, { recursive: true, force: true });
  }, INSTALL_TIMEOUT_MS);

  test("it is small, and brings neither CDK nor an AWS SDK whose version could drift", async () => {
    const modules = join(project, "node_modules");
    const paths = await readdir(modules, { recursive: true });
    const files = await Promise.all(paths.map((path) => stat(join(modules, path))));
    expect(files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0)).toBeLessThan(
      MAX_INSTALLED_BYTES,
    );
    expect(paths.filter((path) => /aws-cdk-lib|@aws-sdk|@smithy/.test(path))).toEqual([]);
  });

  test("`manga-memory local` runs, and a script appends and loads through the client", async () => {
    const local = spawnNode(["node_modules/.bin/manga-memory", "local", "--port", "0"], {
      cwd: project,
      env: { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: undefined },
    });
    onTestFinished(async () => void (await local.stop()));
    await local.printed("Ctrl-C");
    const { consoleUrl, credentials } = await readJson(".manga-memory/outputs.json");
    expect(await (await fetch(consoleUrl)).text()).toContain("<script");

    const script = spawnNode(["chat.mjs"], {
      cwd: project,
      env: {
        AWS_PROFILE: undefined,
        AWS_SESSION_TOKEN: undefined,
        AWS_ACCESS_KEY_ID: credentials.orchestrator.accessKeyId,
        AWS_SECRET_ACCESS_KEY: credentials.orchestrator.secretAccessKey,
      },
    });
    onTestFinished(async () => void (await script.stop()));
    const { stdout, stderr } = await script.exited;
    expect(stderr).toBe("");
    expect(JSON.parse(stdout)).toEqual({ saved: ["stored", "queued"], texts: ["q0", "a0", "q1", "a1"] });
    expect(await local.stop()).toMatchObject({ code: 0, stderr: "" });
  });

  /** Runs the user's tests with a temporary folder of their own, and gives what they left in it. */
  async function leftBehindBy(...args: string[]) {
    const TMPDIR = await temporaryFolder();
    const tests = spawnNode(args, { cwd: project, env: { TMPDIR } });
    onTestFinished(async () => void (await tests.stop()));
    expect(await tests.exited).toMatchObject({ code: 0 });
    return (await readdir(TMPDIR)).filter((name) => name.startsWith("manga-memory"));
  }

  test("`startLocal` serves node:test from CommonJS, with no peer, and leaves nothing", async () => {
    expect(await leftBehindBy("--no-experimental-require-module", "--test", "handoff.test.cjs")).toEqual([]);
  });

  describe("with the optional peers", () => {
    beforeAll(async () => {
      await addPeers(project);
      for (const name of ["app", "bot"])
        await copyFile(join(project, `${name}.ts`), join(project, `${name}.mts`));
    });

    test("`startLocal` serves Vitest from an ES module, and leaves nothing", async () => {
      expect(await leftBehindBy("node_modules/vitest/vitest.mjs", "run", "outage.test.mjs")).toEqual([]);
    });

    test.for([
      ["CommonJS", "app.ts"],
      ["ES module", "app.mts"],
    ] as const)("a CDK app in a %s project synthesizes the construct", async ([, app]) => {
      await rm(join(project, "cdk.out"), { recursive: true, force: true });
      await run(project, projectPath("node_modules/.bin/tsx"), app);
      const { Resources } = await readJson("cdk.out/Shop.template.json");
      expect(Object.values(Resources)).toContainEqual(
        expect.objectContaining({ Type: "AWS::AppSync::Resolver" }),
      );
      const staged = await readdir(join(project, "cdk.out"), { recursive: true });
      for (const file of ["index.mjs", "index.html"])
        expect(staged).toContainEqual(expect.stringContaining(file));
    });

    // The declarations are the same from either source.
    if (sourceIn !== tarball) return;
    test.for([
      ["node10", "commonjs", ["app.ts", "bot.ts"]],
      ["node16", "node16", ["app.ts", "bot.ts", "app.mts", "bot.mts"]],
      ["bundler", "esnext", ["app.ts", "bot.ts"]],
    ] as const)(
      "its types compile strictly with moduleResolution %s",
      ([moduleResolution, module, files]) => {
        expect(typeErrors(project, [...files], { moduleResolution, module })).toBe("");
      },
    );
  });
}

// npm runs `prepare` after every install in a checkout too. Only another project's install needs a build.

import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";

const installingProject = realpathSync(process.env.npm_config_local_prefix ?? ".");

if (installingProject !== realpathSync(".")) {
  const build = spawnSync("tsx scripts/build.ts --package", { shell: true, stdio: "inherit" });
  process.exit(build.status ?? 1);
}

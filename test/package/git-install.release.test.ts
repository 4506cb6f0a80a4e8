// From git, npm installs every development package and builds, which takes minutes.

import { testInstalledFrom } from "./installed.js";
import { gitUrl } from "./project.js";

testInstalledFrom(gitUrl);

import { testInstalledFrom } from "./installed.js";
import { tarball } from "./project.js";

testInstalledFrom(tarball);

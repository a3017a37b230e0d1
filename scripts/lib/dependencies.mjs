// Installs the npm packages, so that a script works on a fresh clone.
import { statSync } from "node:fs";
import path from "node:path";
import { projectRoot, run, which } from "./process.mjs";

/** Modules that import a package must be loaded after this, with `import()`. */
export function installDependencies() {
  const installed = statSync(path.join(projectRoot, "node_modules/.package-lock.json"), { throwIfNoEntry: false });
  const wanted = statSync(path.join(projectRoot, "package-lock.json"));
  if (!installed || installed.mtimeMs < wanted.mtimeMs) run(which("npm") ?? "npm", ["ci", "--include=dev"]);
}

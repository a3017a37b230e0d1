// Gets the Action its fixlens: the one on PATH, else its own version's release, else a build of its own source.
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync } from "node:fs";
import path from "node:path";
import { projectRoot, run, which } from "../../scripts/lib/process.mjs";
import { cargo } from "../../scripts/lib/server.mjs";
import { archiveNames, chosenPlatform, project } from "../platform.mjs";
import { annotate, gh, variable } from "./runner.mjs";

const CHECKSUMS = "SHA256SUMS";

export function installedBinary() {
  const onPath = which("fixlens");
  if (onPath) return onPath;
  const folder = mkdtempSync(path.join(variable("RUNNER_TEMP"), "fixlens-"));
  const platform = chosenPlatform();
  const archive = archiveNames(platform);
  try {
    const from = [`v${project.version}`, "--repo", variable("GITHUB_ACTION_REPOSITORY")];
    gh(["release", "download", ...from, "--pattern", archive.file, "--pattern", CHECKSUMS, "--dir", folder]);
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    annotate("notice", `No release could be downloaded, so fixlens is built, which takes minutes. ${cause}`);
    run(cargo(), ["install", "--locked", "--path", projectRoot, "--root", folder]);
    return path.join(folder, "bin", platform.program);
  }
  verifyChecksum(folder, archive.file);
  console.log(`This is the release ${project.version} of fixlens.`);
  // Windows' own tar reads zip files. Git's, which may come first on PATH, does not.
  const tar = process.platform === "win32" ? path.join(variable("SystemRoot"), "System32", "tar.exe") : "tar";
  run(tar, ["-xf", archive.file], { cwd: folder });
  return path.join(folder, archive.folder, platform.program);
}

/**
 * @param {string} folder
 * @param {string} file
 */
function verifyChecksum(folder, file) {
  const hash = createHash("sha256").update(readFileSync(path.join(folder, file)));
  const lines = readFileSync(path.join(folder, CHECKSUMS), "utf8").split("\n");
  if (!lines.includes(`${hash.digest("hex")}  ${file}`)) {
    throw new Error(`${file} does not have the checksum that its release lists. Run the job again.`);
  }
}

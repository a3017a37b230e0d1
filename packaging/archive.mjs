// Packs a binary into a stand-alone archive, with shell completions, the config's schema and the licences.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { dist, projectRoot, run } from "../scripts/lib/process.mjs";
import { archiveNames, chosenPlatform } from "./platform.mjs";
import { writeZip } from "./zip.mjs";

const DOCUMENTS = ["README.md", "LICENSE-MIT", "LICENSE-APACHE", "schemas/fixlens.schema.json"];
const COMPLETIONS = { bash: "fixlens.bash", zsh: "_fixlens", fish: "fixlens.fish", powershell: "fixlens.ps1" };

/**
 * @param {string} binary it must run on this machine, since it writes the completions
 * @param {string} [folder] where the archive goes
 * @returns {string} its path
 */
export function packageArchive(binary, folder = dist) {
  const platform = chosenPlatform();
  const names = archiveNames(platform);
  /** @type {import("./zip.mjs").PackedFile[]} */
  const files = [{ name: `${names.folder}/${platform.program}`, contents: readFileSync(binary), isProgram: true }];
  for (const document of DOCUMENTS) {
    const contents = readFileSync(path.join(projectRoot, document));
    files.push({ name: `${names.folder}/${path.basename(document)}`, contents });
  }
  for (const [shell, name] of Object.entries(COMPLETIONS)) {
    const contents = Buffer.from(run(binary, ["completions", shell], { stdio: "pipe" }));
    files.push({ name: `${names.folder}/completions/${name}`, contents });
  }
  const file = path.join(folder, names.file);
  return file.endsWith(".zip") ? writeZip(file, files) : writeTar(file, names.folder, files);
}

/**
 * @param {string} file
 * @param {string} topFolder it holds all of `files`
 * @param {import("./zip.mjs").PackedFile[]} files
 */
function writeTar(file, topFolder, files) {
  const stage = mkdtempSync(path.join(tmpdir(), "fixlens-archive-"));
  try {
    for (const { name, contents, isProgram } of files) {
      mkdirSync(path.dirname(path.join(stage, name)), { recursive: true });
      writeFileSync(path.join(stage, name), contents, { mode: isProgram ? 0o755 : 0o644 });
    }
    mkdirSync(path.dirname(file), { recursive: true });
    run("tar", ["-czf", file, topFolder], { cwd: stage });
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
  return file;
}

// The platforms that fixlens is packaged for, and what each kind of package calls them.
import { readFileSync } from "node:fs";
import path from "node:path";
import { projectRoot } from "../scripts/lib/process.mjs";

/**
 * @typedef {object} Platform
 * @property {string} name as VS Code has it
 * @property {string} target as Rust has it
 * @property {string} wheelTag as Python has it
 * @property {string} program the binary's file name
 */

/** VS Code and its server run on this version of glibc, so fixlens must too. */
export const OLDEST_GLIBC = "2.28";
export const OLDEST_MACOS = "11.0";

/** @type {Record<string, { target: string, wheelTag: string }>} */
export const PLATFORMS = {
  "linux-x64": { target: "x86_64-unknown-linux-gnu", wheelTag: "manylinux_2_28_x86_64" },
  "linux-arm64": { target: "aarch64-unknown-linux-gnu", wheelTag: "manylinux_2_28_aarch64" },
  "alpine-x64": { target: "x86_64-unknown-linux-musl", wheelTag: "musllinux_1_2_x86_64" },
  "alpine-arm64": { target: "aarch64-unknown-linux-musl", wheelTag: "musllinux_1_2_aarch64" },
  "darwin-x64": { target: "x86_64-apple-darwin", wheelTag: "macosx_11_0_x86_64" },
  "darwin-arm64": { target: "aarch64-apple-darwin", wheelTag: "macosx_11_0_arm64" },
  "win32-x64": { target: "x86_64-pc-windows-msvc", wheelTag: "win_amd64" },
  "win32-arm64": { target: "aarch64-pc-windows-msvc", wheelTag: "win_arm64" },
};

/** @type {{ version: string, description: string, license: string }} */
export const project = JSON.parse(readFileSync(path.join(projectRoot, "package.json"), "utf8"));

/**
 * The platform that FIXLENS_PLATFORM names, else this machine's.
 * @returns {Platform}
 */
export function chosenPlatform() {
  const name = process.env.FIXLENS_PLATFORM || `${hasMusl() ? "alpine" : process.platform}-${process.arch}`;
  if (!Object.hasOwn(PLATFORMS, name)) {
    throw new Error(`fixlens is not packaged for ${name}, only for ${Object.keys(PLATFORMS).join(", ")}.`);
  }
  return { name, ...PLATFORMS[name], program: name.startsWith("win32") ? "fixlens.exe" : "fixlens" };
}

/** The names are among those that `cargo binstall` looks for. */
export function archiveNames(/** @type {Platform} */ { name, target }) {
  const folder = `fixlens-${project.version}-${target}`;
  return { folder, file: `${folder}.${name.startsWith("win32") ? "zip" : "tar.gz"}` };
}

function hasMusl() {
  if (process.platform !== "linux") return false;
  const report = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport());
  return report.header.glibcVersionRuntime === undefined;
}

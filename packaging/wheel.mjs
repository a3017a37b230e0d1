// Packs a binary into a Python wheel, from which pip, pipx, uv and pre-commit put it on PATH. It holds no Python.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { dist, projectRoot } from "../scripts/lib/process.mjs";
import { chosenPlatform, OLDEST_GLIBC, project } from "./platform.mjs";
import { writeZip } from "./zip.mjs";

const LICENCES = ["LICENSE-MIT", "LICENSE-APACHE"];

/**
 * @param {string} binary
 * @param {string} [folder] where the wheel goes
 * @returns {string} its path
 */
export function packageWheel(binary, folder = dist) {
  const platform = chosenPlatform();
  const contents = readFileSync(binary);
  const name = `fixlens-${project.version}`;
  const tag = `py3-none-${withNeededGlibc(platform.wheelTag, contents)}`;
  const info = `${name}.dist-info`;
  const wheel = ["Wheel-Version: 1.0", "Generator: fixlens", "Root-Is-Purelib: false", `Tag: ${tag}`];

  /** @type {import("./zip.mjs").PackedFile[]} */
  const files = [
    { name: `${name}.data/scripts/${platform.program}`, contents, isProgram: true },
    ...LICENCES.map((licence) => ({ name: `${info}/licenses/${licence}`, contents: readProjectFile(licence) })),
    { name: `${info}/METADATA`, contents: metadata() },
    { name: `${info}/WHEEL`, contents: asLines(wheel) },
  ];
  files.push({ name: `${info}/RECORD`, contents: asLines([...files.map(recordLine), `${info}/RECORD,,`]) });
  return writeZip(path.join(folder, `${name}-${tag}.whl`), files);
}

/** A binary from FIXLENS_BIN may need a newer glibc, and must not be installed where it cannot start. */
function withNeededGlibc(/** @type {string} */ tag, /** @type {Buffer} */ binary) {
  let minor = Number(OLDEST_GLIBC.split(".")[1]);
  for (const [, needed] of binary.toString("latin1").matchAll(/\0GLIBC_2\.(\d+)/g)) {
    minor = Math.max(minor, Number(needed));
  }
  return tag.replace(/^manylinux_2_\d+/, `manylinux_2_${minor}`);
}

function metadata() {
  return asLines([
    "Metadata-Version: 2.4",
    "Name: fixlens",
    `Version: ${project.version}`,
    `Summary: ${project.description}`,
    `License-Expression: ${project.license}`,
    ...LICENCES.map((licence) => `License-File: ${licence}`),
    "Description-Content-Type: text/markdown",
    "",
    readProjectFile("README.md").toString(),
  ]);
}

function recordLine(/** @type {import("./zip.mjs").PackedFile} */ { name, contents }) {
  return `${name},sha256=${createHash("sha256").update(contents).digest("base64url")},${contents.length}`;
}

function asLines(/** @type {string[]} */ lines) {
  return Buffer.from(`${lines.join("\n")}\n`);
}

function readProjectFile(/** @type {string} */ name) {
  return readFileSync(path.join(projectRoot, name));
}

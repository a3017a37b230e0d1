// Writes a zip file that keeps a program executable.
import { zipSync } from "fflate";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

/** @typedef {{ name: string, contents: Buffer, isProgram?: boolean }} PackedFile */

/** The number by which a zip file says that its attributes are Unix modes. */
const UNIX = 3;
const PROGRAM_MODE = 0o100755;
const FILE_MODE = 0o100644;

/**
 * @param {string} file
 * @param {PackedFile[]} files
 * @returns {string} `file`
 */
export function writeZip(file, files) {
  /** @type {import("fflate").Zippable} */
  const entries = {};
  for (const { name, contents, isProgram } of files) {
    entries[name] = [contents, { os: UNIX, attrs: (isProgram ? PROGRAM_MODE : FILE_MODE) << 16 }];
  }
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, zipSync(entries));
  return file;
}

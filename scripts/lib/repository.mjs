// Builds git repositories with dated commits, for the demo and for tests.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { run } from "./process.mjs";

/**
 * A file's whole text, or replacements in it.
 * @typedef {string | [old: string, replacement: string][]} Edit
 */

const HOUR_MS = 3_600_000;

export class Repository {
  /** @param {string} root */
  constructor(root) {
    /** @type {string} */
    this.root = root;
    mkdirSync(root, { recursive: true });
    this.git(["init", "--quiet", "--initial-branch=main"]);
  }

  /**
   * Runs git without the user's settings, hooks or signing key.
   * @param {string[]} args
   * @param {Date} [date]
   */
  git(args, date = new Date()) {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_")));
    Object.assign(env, { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" });
    for (const role of ["AUTHOR", "COMMITTER"]) {
      env[`GIT_${role}_NAME`] = "fixlens demo";
      env[`GIT_${role}_EMAIL`] = "demo@example.com";
      env[`GIT_${role}_DATE`] = `${Math.floor(date.getTime() / 1000)} +0000`;
    }
    return run("git", args, { cwd: this.root, env, stdio: "pipe" }).trim();
  }

  /**
   * @param {number} daysAgo
   * @param {string} message
   * @param {Record<string, Edit>} edits by path
   */
  commit(daysAgo, message, edits) {
    this.write(edits);
    this.git(["add", "--", ...Object.keys(edits)]);
    // The extra hour keeps the age in whole days the same for the rest of the day.
    this.git(["commit", "--quiet", "--message", message], new Date(Date.now() - (daysAgo * 24 + 1) * HOUR_MS));
    return this;
  }

  /** @param {Record<string, Edit>} edits by path */
  write(edits) {
    for (const [file, edit] of Object.entries(edits)) this.#apply(file, edit);
  }

  /** @param {string} file */
  path(file) {
    return path.join(this.root, file);
  }

  /** @param {string} file */
  read(file) {
    return readFileSync(this.path(file), "utf8");
  }

  /**
   * @param {string} file
   * @param {string} text
   * @returns {number} the first line that holds `text`, from 1
   */
  lineOf(file, text) {
    const index = this.read(file)
      .split("\n")
      .findIndex((line) => line.includes(text));
    if (index < 0) throw new Error(`${file} has no line with ${text}`);
    return index + 1;
  }

  /**
   * @param {string} file
   * @param {Edit} edit
   */
  #apply(file, edit) {
    let text = typeof edit === "string" ? edit : this.read(file);
    for (const [old, replacement] of typeof edit === "string" ? [] : edit) {
      const parts = text.split(old);
      if (parts.length !== 2) throw new Error(`${file} holds ${parts.length - 1} copies of: ${old}`);
      text = parts.join(replacement);
    }
    mkdirSync(path.dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), text);
  }
}

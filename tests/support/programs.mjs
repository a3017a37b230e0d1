// Decides what happens to a test whose editor or browser is not installed.
import { which } from "../../scripts/lib/process.mjs";

/**
 * Options for `test` or `describe`. A missing program skips by name on a developer's machine, and fails in CI.
 * @param {Record<string, string | undefined>} programs the path of each, by name
 * @returns {{ skip: string | false }}
 */
export function needs(programs) {
  const missing = Object.keys(programs).filter((name) => !programs[name]);
  if (missing.length === 0) return { skip: false };
  const reason = `not on PATH: ${missing.join(", ")}`;
  if (process.env.CI === "true") throw new Error(`CI runs every test, but these programs are ${reason}`);
  return { skip: reason };
}

/** @param {...string} names */
export function onPath(...names) {
  return Object.fromEntries(names.map((name) => [name, which(name)]));
}

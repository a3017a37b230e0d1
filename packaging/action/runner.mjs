// What the Action reads from GitHub's runner, and says to it.
import { run } from "../../scripts/lib/process.mjs";

export function variable(/** @type {string} */ name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. This script runs as a GitHub Action.`);
  return value;
}

export function input(/** @type {string} */ name) {
  return (process.env[`INPUT_${name.toUpperCase()}`] ?? "").trim();
}

/**
 * @param {"notice" | "warning" | "error"} level
 * @param {string} message
 */
export function annotate(level, message) {
  const oneLine = message.replaceAll("%", "%25").replaceAll("\r", "%0D").replaceAll("\n", "%0A");
  console.log(`::${level} title=fixlens::${oneLine}`);
}

/**
 * Runs GitHub's command line with the Action's token, and returns its output.
 * @param {string[]} args
 * @param {string} [stdin]
 */
export function gh(args, stdin) {
  const host = new URL(variable("GITHUB_SERVER_URL")).host;
  const env = { ...process.env, GH_HOST: host, GH_TOKEN: input("token"), GH_ENTERPRISE_TOKEN: input("token") };
  return run("gh", args, { stdio: "pipe", input: stdin, env });
}

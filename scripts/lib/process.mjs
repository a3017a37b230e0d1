// Finding and running the programs that the scripts and tests need.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));
export const dist = path.join(projectRoot, "dist");

const windows = process.platform === "win32";

/**
 * The first of `names` on PATH.
 * @param {...string} names
 */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const files = names.flatMap((name) => (windows ? [`${name}.exe`, `${name}.cmd`] : [name]));
  return files.flatMap((file) => folders.map((folder) => path.join(folder, file))).find((file) => existsSync(file));
}

/**
 * Runs a program to its end and returns what was captured of its output; throws unless it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const settings = { cwd: projectRoot, stdio: /** @type {const} */ ("inherit"), maxBuffer: Infinity, ...options };
  // Node starts Windows batch files, such as code.cmd, only through a shell.
  const result = program.endsWith(".cmd")
    ? spawnSync([program, ...args].map((word) => `"${word}"`).join(" "), { ...settings, shell: true })
    : spawnSync(program, args, settings);
  if (result.error) throw new Error(`Could not run ${program}: ${result.error.message}`);
  if (result.status !== 0) {
    const command = [path.basename(program), ...args.slice(0, 2)].join(" ");
    throw new Error(`${command} failed (${result.status ?? result.signal}). ${result.stderr ?? ""}`.trim());
  }
  return String(result.stdout ?? "");
}

/**
 * `env` with `folder` searched first.
 * @param {string} folder
 * @param {NodeJS.ProcessEnv} env
 * @returns {NodeJS.ProcessEnv}
 */
export function withPath(folder, env) {
  return { ...env, PATH: `${folder}${path.delimiter}${env.PATH ?? ""}` };
}

/** @returns {Promise<number>} */
export function freePort() {
  return new Promise((resolve, reject) => {
    const server = createServer().on("error", reject);
    server.listen(0, "127.0.0.1", () => {
      const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
      server.close(() => resolve(port));
    });
  });
}

/**
 * Runs a script's body; a failure is its message, without a stack.
 * @param {() => unknown} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}

// Gets the fixlens binary: the one that FIXLENS_BIN names, else a build of this checkout.
import { existsSync } from "node:fs";
import path from "node:path";
import { run, which } from "./process.mjs";

// `test` is the binary that `cargo test` builds anyway; `cargo build` would compile it again with other features.
const BUILDS = { release: ["build", "--release"], test: ["test", "--no-run"] };

/** @param {keyof typeof BUILDS} build */
export function serverBinary(build) {
  return givenBinary() ?? builtBinary(BUILDS[build], process.env);
}

export function givenBinary() {
  const given = process.env.FIXLENS_BIN;
  if (!given) return undefined;
  if (!existsSync(given)) throw new Error(`FIXLENS_BIN names ${given}, which does not exist.`);
  return path.resolve(given);
}

/**
 * @param {string[]} command the arguments with which cargo builds it
 * @param {NodeJS.ProcessEnv} env
 */
export function builtBinary(command, env) {
  const messages = run(cargo(), [...command, "--locked", "--message-format=json-render-diagnostics"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const artifact = messages
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line))
    .find((message) => message.executable && message.target.name === "fixlens" && !message.profile.test);
  if (!artifact) throw new Error(`cargo ${command.join(" ")} built no fixlens binary.`);
  return /** @type {string} */ (artifact.executable);
}

export function cargo() {
  const found = which("cargo");
  if (!found) throw new Error("cargo is not on PATH. Install Rust, or set FIXLENS_BIN to a fixlens binary.");
  return found;
}

// Gets the fixlens binary: the one that FIXLENS_BIN names, else a build of this checkout.
import { existsSync } from "node:fs";
import path from "node:path";
import { run, which } from "./process.mjs";

// `test` is the binary that `cargo test` builds anyway; `cargo build` would compile it again with other features.
const BUILDS = { release: ["build", "--release"], test: ["test", "--no-run"] };

/** @param {keyof typeof BUILDS} build */
export function serverBinary(build) {
  const given = process.env.FIXLENS_BIN;
  if (given) {
    if (!existsSync(given)) throw new Error(`FIXLENS_BIN names ${given}, which does not exist.`);
    return path.resolve(given);
  }
  const messages = run(cargo(), [...BUILDS[build], "--locked", "--message-format=json-render-diagnostics"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const artifact = messages
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line))
    .find((message) => message.executable && message.target.name === "fixlens" && !message.profile.test);
  if (!artifact) throw new Error(`cargo ${BUILDS[build].join(" ")} built no fixlens binary.`);
  return /** @type {string} */ (artifact.executable);
}

export function cargo() {
  const found = which("cargo");
  if (!found) throw new Error("cargo is not on PATH. Install Rust, or set FIXLENS_BIN to a fixlens binary.");
  return found;
}

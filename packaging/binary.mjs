// Builds the binary that goes into packages: with link-time optimisation, and for systems older than this one.
import path from "node:path";
import { projectRoot, run, withPath } from "../scripts/lib/process.mjs";
import { builtBinary, cargo, givenBinary } from "../scripts/lib/server.mjs";
import { chosenPlatform, OLDEST_GLIBC, OLDEST_MACOS } from "./platform.mjs";

/** Zig links against any version of glibc, and against musl. */
const ZIG_PACKAGES = ["cargo-zigbuild==0.24.1", "ziglang==0.17.1"];
const ZIG_FOLDER = path.join(projectRoot, "target", "zig-tools");

export function packagedBinary() {
  const given = givenBinary();
  if (given) return given;
  const { name, target } = chosenPlatform();
  const build = ["--profile", "packaged", "--target"];
  if (name.startsWith("darwin")) {
    return builtBinary(["build", ...build, target], { ...process.env, MACOSX_DEPLOYMENT_TARGET: OLDEST_MACOS });
  }
  if (name.startsWith("win32")) {
    // Windows has no C runtime of its own to rely on.
    return builtBinary(["build", ...build, target], { ...process.env, RUSTFLAGS: "-C target-feature=+crt-static" });
  }
  cargo(); // Without Rust, it is no use downloading Zig.
  const zigTarget = name.startsWith("linux") ? `${target}.${OLDEST_GLIBC}` : target;
  return builtBinary(["zigbuild", ...build, zigTarget], withPath(installZig(), process.env));
}

/** @returns {string} the folder of its programs */
function installZig() {
  const programs = path.join(ZIG_FOLDER, "bin");
  try {
    run("python3", ["-m", "venv", ZIG_FOLDER]);
    run(path.join(programs, "pip"), ["install", "--quiet", "--disable-pip-version-check", ...ZIG_PACKAGES]);
  } catch (cause) {
    throw new Error(
      "A Linux package is linked by Zig, which could not be installed. That takes python3 with its venv module. " +
        "For this machine alone, run `cargo build --release` and set FIXLENS_BIN=target/release/fixlens.",
      { cause },
    );
  }
  return programs;
}

// The wheel and the archive, installed and run as their users do.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { packageArchive } from "../../packaging/archive.mjs";
import { chosenPlatform, PLATFORMS, project } from "../../packaging/platform.mjs";
import { packageWheel } from "../../packaging/wheel.mjs";
import { createDemo, DEMO_MAGNET, DEMO_OLD_FIX } from "../../scripts/demo/create.mjs";
import { projectRoot, run } from "../../scripts/lib/process.mjs";
import { Repository } from "../../scripts/lib/repository.mjs";
import { needs, onPath } from "../support/programs.mjs";
import { Sandbox } from "../support/sandbox.mjs";

const sandbox = new Sandbox();
const repo = createDemo(sandbox.path("billing"));
const quietly = /** @type {const} */ ({ cwd: repo.root, env: sandbox.env, stdio: "pipe" });
const read = (/** @type {string} */ name) => readFileSync(path.join(projectRoot, name), "utf8");

after(() => sandbox.remove());

test("pip installs the wheel, and its program counts fixes", needs(onPath("python3")), () => {
  const wheel = packageWheel(sandbox.binary, sandbox.root);
  // The test's own HOME would hide a Python that lives in the user's.
  run("python3", ["-m", "venv", sandbox.path("venv")], { stdio: "pipe" });
  run(sandbox.path("venv/bin/pip"), ["install", "--no-index", wheel], quietly);
  assert.match(run(sandbox.path("venv/bin/fixlens"), ["show", DEMO_MAGNET], quietly), /has been bug-fixed 5x/);
});

test("the archive lies where the manifest tells cargo binstall to look", () => {
  const { target } = chosenPlatform();
  const values = { name: "fixlens", bin: "fixlens", version: project.version, target, "binary-ext": "" };
  const expanded = (/** @type {string} */ key) => {
    const [, template] = new RegExp(`^${key} = "(.*)"`, "m").exec(read("Cargo.toml")) ?? [];
    return template.replace(/\{ (\S+) \}/g, (_, name) => ({ ...values, "archive-suffix": ".tar.gz" })[name]);
  };
  const archive = packageArchive(sandbox.binary, sandbox.root);
  assert.equal(path.basename(archive), path.basename(expanded("pkg-url")));
  run("tar", ["-xf", archive], { cwd: sandbox.root });
  const program = sandbox.path(expanded("bin-dir"));
  assert.equal(run(program, ["--version"], quietly).trim(), `fixlens ${project.version}`);
  assert.equal(readdirSync(path.join(path.dirname(program), "completions")).length, 4);
});

test("the release workflow builds every platform", () => {
  const rows = read(".github/workflows/release.yml").matchAll(/platform: ([\w-]+), .* target: ([\w-]+)/g);
  assert.deepEqual(
    [...rows].map(([, name, target]) => [name, target]),
    Object.entries(PLATFORMS).map(([name, { target }]) => [name, target]),
  );
});

test("pre-commit runs both hooks from a clone", needs(onPath("pre-commit")), () => {
  sandbox.install();
  const hooks = new Repository(sandbox.path("hooks"));
  hooks.commit(1, "Add the hooks", { ".pre-commit-hooks.yaml": read(".pre-commit-hooks.yaml") });
  const inRepo = { ...quietly, env: sandbox.env };
  run("pre-commit", ["install", "--hook-type", "pre-commit", "--hook-type", "commit-msg"], inRepo);
  const useHook = (/** @type {string} */ id) => {
    // With its own language, pre-commit would first build fixlens.
    const source = { repo: hooks.root, rev: hooks.git(["rev-parse", "HEAD"]), hooks: [{ id, language: "system" }] };
    repo.write({ ".pre-commit-config.yaml": JSON.stringify({ repos: [source] }) });
    repo.git(["add", "--all"]);
  };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const commit = (/** @type {string} */ message) => run("git", [...identity, "commit", "-m", message], inRepo);

  useHook("fixlens");
  commit("Add a hook");
  repo.write({ [DEMO_OLD_FIX.file]: [["today >", "today >="]] });
  useHook("fixlens");
  assert.throws(() => commit("Tidy up"), /This undoes the fix/);
  useHook("fixlens-commit-msg");
  assert.throws(() => commit("Tidy up"), /This undoes the fix/);
  commit(`Tidy up\n\nUndoes: ${repo.git(["log", "-1", "--format=%h", "--grep", "a day early"])}`);
});

// The sandbox of the JavaScript tests notices a panic that fixlens caught.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Repository } from "../../scripts/lib/repository.mjs";
import { Sandbox } from "../support/sandbox.mjs";

/** A release build ignores FIXLENS_FAULT, and FIXLENS_BIN may name one. */
const options = { skip: /\brelease\b/.test(process.env.FIXLENS_BIN ?? "") && "needs a debug build" };

/**
 * Makes `fixlens index` panic on one file, and returns what it printed.
 * @param {Sandbox} sandbox
 */
function indexWithPanic(sandbox) {
  const repository = new Repository(sandbox.path("shop"))
    .commit(9, "Add billing", { "pay.py": "def settle():\n    return 41\n" })
    .commit(2, "fix: wrong total", { "pay.py": [["41", "42"]] });
  const env = { ...sandbox.env, FIXLENS_FAULT: "panic:pay.py" };
  return spawnSync(sandbox.binary, ["index"], { cwd: repository.root, env, encoding: "utf8" }).stderr;
}

test("a recorded panic fails the test", options, () => {
  const sandbox = new Sandbox();
  indexWithPanic(sandbox);
  assert.throws(() => sandbox.remove(), /fixlens panicked:\n.*pay\.py/);
});

test("so does one that is only in an editor's log", options, () => {
  const sandbox = new Sandbox();
  writeFileSync(sandbox.path("editor.log"), indexWithPanic(sandbox));
  rmSync(sandbox.path("cache"), { recursive: true });
  assert.throws(() => sandbox.remove(), /fixlens panicked:\n.*pay\.py/);
});

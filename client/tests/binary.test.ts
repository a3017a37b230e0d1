// Finding the server.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { locate, probe, type Search } from "../src/binary";

const root = mkdtempSync(path.join(tmpdir(), "fixlens-"));
after(() => {
  rmSync(root, { recursive: true });
});

function program(folder: string, shell = ""): string {
  const file = path.join(root, folder, process.platform === "win32" ? "fixlens.exe" : "fixlens");
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${shell}\n`, { mode: 0o755 });
  return file;
}

const [bundled, installed] = [program("bundled"), program("installed")];
const search: Search = {
  configured: "",
  bundledFolder: path.dirname(bundled),
  home: root,
  searchPath: path.dirname(installed),
};

test("the setting comes first, then the bundled server, then PATH", () => {
  assert.equal(locate(search), bundled);
  assert.equal(locate({ ...search, bundledFolder: root }), installed);
  for (const configured of [installed, "fixlens", "~/installed/fixlens"]) {
    assert.equal(locate({ ...search, configured }), installed);
  }
});

test("a wrong setting is an error, never another server", () => {
  assert.throws(() => locate({ ...search, configured: root }), /There is no program at .*fixlens\.server\.path/);
  assert.throws(() => locate({ ...search, configured: "lens" }), /lens is not on PATH/);
});

test("nothing is looked up from the working folder", () => {
  const relative = path.relative(".", installed);
  assert.throws(() => locate({ ...search, configured: relative }), /is a relative path/);
  assert.throws(() => locate({ ...search, bundledFolder: root, searchPath: path.dirname(relative) }), /has no server/);
});

test("the probe names what is wrong with a program", { skip: process.platform === "win32" }, async () => {
  assert.equal((await probe(program("good", "echo fixlens 1.2.3"))).version, "1.2.3");
  await assert.rejects(probe(program("other", "echo git version 2")), /is not fixlens/);
  await assert.rejects(probe(program("old", "echo GLIBC not found >&2; exit 1")), /does not run \(GLIBC not found\)/);
});

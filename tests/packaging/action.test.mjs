// The GitHub Action's script, run as the runner does, with the real binary and a stand-in `gh`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { packageArchive } from "../../packaging/archive.mjs";
import { project } from "../../packaging/platform.mjs";
import { createDemo, DEMO_OLD_FIX } from "../../scripts/demo/create.mjs";
import { projectRoot, which } from "../../scripts/lib/process.mjs";
import { Sandbox } from "../support/sandbox.mjs";

const sandbox = new Sandbox();
const repo = createDemo(sandbox.path("billing"));
repo.git(["update-ref", "refs/remotes/origin/main", "HEAD"]);
const harmless = repo.commit(1, "Add notes", { "NOTES.md": "Notes.\n" }).git(["rev-parse", "HEAD"]);
const undoing = repo
  .commit(0, "Tidy up", { [DEMO_OLD_FIX.file]: [["today >", "today >="]] })
  .git(["rev-parse", "HEAD"]);

// PATH holds nothing else, so neither a real `gh` nor an installed fixlens can be run.
const tools = sandbox.folder("tools");
for (const name of ["git", "tar", "gzip"]) symlinkSync(which(name) ?? name, path.join(tools, name));
const standIn = path.join(projectRoot, "tests/packaging/gh.mjs");
writeFileSync(path.join(tools, "gh"), `#!/bin/sh\nexec "${process.execPath}" "${standIn}" "$@"\n`, { mode: 0o755 });
symlinkSync(sandbox.binary, path.join(sandbox.folder("installed"), "fixlens"));

const stateFile = sandbox.path("github.json");
const github = () => JSON.parse(readFileSync(stateFile, "utf8"));
const setUpGithub = (state = {}) => writeFileSync(stateFile, JSON.stringify({ comments: [], calls: [], ...state }));

function runAction(head, { from = "shop/billing", env = {} } = {}) {
  const request = {
    number: 7,
    base: { ref: "main", repo: { full_name: "shop/billing" } },
    head: { sha: head, repo: { full_name: from } },
  };
  writeFileSync(sandbox.path("event.json"), JSON.stringify({ pull_request: request }));
  writeFileSync(sandbox.path("summary.md"), "");
  const [, script] = /^ {2}main: (.*)/m.exec(readFileSync(path.join(projectRoot, "action.yml"), "utf8")) ?? [];
  const { status, stdout, stderr } = spawnSync(process.execPath, [path.join(projectRoot, script)], {
    encoding: "utf8",
    env: {
      ...sandbox.env,
      PATH: [tools, sandbox.path("installed")].join(path.delimiter),
      GH_STATE: stateFile,
      GITHUB_ACTION_REPOSITORY: "tools/fixlens",
      GITHUB_EVENT_NAME: "pull_request",
      GITHUB_EVENT_PATH: sandbox.path("event.json"),
      GITHUB_REPOSITORY: "shop/billing",
      GITHUB_SERVER_URL: "https://github.example.com",
      GITHUB_STEP_SUMMARY: sandbox.path("summary.md"),
      GITHUB_WORKSPACE: repo.root,
      RUNNER_TEMP: sandbox.folder("runner"),
      "INPUT_FAIL-ON": "undo",
      INPUT_COMMENT: "true",
      INPUT_TOKEN: "token of the job",
      ...env,
    },
  });
  return { status, log: stdout + stderr, summary: readFileSync(sandbox.path("summary.md"), "utf8") };
}

beforeEach(() => setUpGithub());
after(() => sandbox.remove());

test("a pull request that undoes nothing passes without a comment", () => {
  const { status, log } = runAction(harmless);
  assert.equal(status, 0, log);
  assert.deepEqual(github().comments, []);
});

test("one comment is written, kept and brought up to date, beside a person's that looks like it", () => {
  const lookalike = { id: 0, body: "<!-- fixlens -->\nAll is well.", user: { login: "visitor", type: "User" } };
  setUpGithub({ comments: [lookalike] });
  const { status, log } = runAction(undoing);
  assert.equal(status, 1, log);
  assert.match(log, /^::error file=billing\/invoice\.py/m);
  assert.match(github().comments[1].body, /This change undoes 1 earlier fix/);

  runAction(undoing);
  assert.equal(runAction(harmless).status, 0);
  const { comments, calls } = github();
  assert.deepEqual(comments[0], lookalike);
  assert.match(comments[1].body, /No undone fix was found/);
  assert.deepEqual(
    calls.filter((call) => !call.startsWith("GET")),
    ["POST repos/shop/billing/issues/7/comments", "PATCH repos/shop/billing/issues/comments/1"],
  );
});

test("a fork's pull request gets the gate and the summary, and no call is made", () => {
  const { status, summary } = runAction(undoing, { from: "visitor/billing" });
  assert.equal(status, 1);
  assert.match(summary, /This change undoes 1 earlier fix/);
  assert.deepEqual(github().calls, []);
});

test("a token that cannot write is a warning, and leaves the result to the gate", () => {
  setUpGithub({ isReadOnly: true });
  const { status, log } = runAction(undoing, { env: { "INPUT_FAIL-ON": "" } });
  assert.equal(status, 0, log);
  assert.match(log, /^::warning .*pull-requests: write/m);
});

test("a shallow checkout, or one without the pull request, is an error with its remedy", () => {
  repo.git(["clone", "--quiet", "--depth=1", pathToFileURL(repo.root).href, sandbox.path("shallow")]);
  const shallow = runAction(undoing, { env: { GITHUB_WORKSPACE: sandbox.path("shallow") } });
  assert.equal(shallow.status, 2);
  assert.match(shallow.log, /^::error .*is shallow.*fetch-depth: 0/m);
  assert.match(runAction("1".repeat(40)).log, /^::error .*lacks 1+\. Check out the pull request/m);
});

test("without fixlens on PATH, the release of its own version is downloaded and checked", () => {
  const release = sandbox.folder("release");
  const archive = packageArchive(sandbox.binary, release);
  const hash = createHash("sha256").update(readFileSync(archive)).digest("hex");
  writeFileSync(path.join(release, "SHA256SUMS"), `${hash}  ${path.basename(archive)}\n`);
  setUpGithub({ release });
  const { status, log } = runAction(undoing, { env: { PATH: tools } });
  assert.equal(status, 1, log);
  assert.equal(github().calls[0], `release download v${project.version} --repo tools/fixlens`);

  rmSync(archive);
  writeFileSync(archive, "cut off");
  assert.match(runAction(undoing, { env: { PATH: tools } }).log, /^::error .*checksum/m);
});

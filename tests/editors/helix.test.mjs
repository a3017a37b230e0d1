// Helix in tmux, set up as the manual says. The tests share the editor and run in order.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { createDemo, DEMO_MAGNET, DEMO_OLD_FIX } from "../../scripts/demo/create.mjs";
import { eventually } from "../support/eventually.mjs";
import { needs, onPath } from "../support/programs.mjs";
import { Sandbox } from "../support/sandbox.mjs";
import { codeBlocks } from "./manual.mjs";
import { terminal } from "./terminal.mjs";

describe("Helix", needs(onPath("hx", "tmux")), () => {
  const sandbox = new Sandbox();
  const repo = createDemo(sandbox.path("billing"));

  const { start, close, keys, screen, sees } = terminal(sandbox, repo.root);
  const goTo = (text) => keys(`${repo.lineOf(DEMO_MAGNET, text)}gg`);

  before(() => {
    sandbox.install();
    const [languages, config] = codeBlocks("Helix");
    writeFileSync(`${sandbox.folder("config/helix")}/languages.toml`, languages);
    writeFileSync(`${sandbox.folder("config/helix")}/config.toml`, config);
    start("hx", DEMO_MAGNET);
  });

  after(() => {
    try {
      close();
    } finally {
      sandbox.remove();
    }
  });

  it("shows counts at the end of the line", async () => {
    await sees(/def refund.*1 fix · last \d+ \w+ ago/);
    await sees(/def settle.*(4 fixes · last 2 weeks ago|bug-fixed 5x)/);
    assert.match(screen(), /bug magnet/);
  });

  it("hovers with Space k", async () => {
    goTo("def refund");
    keys("4l", "Space", "k");
    await sees(/refund has been bug-fixed 1x in the last 6 months/);
    keys("C-c");
    await eventually(() => assert.doesNotMatch(screen(), /refund has been bug-fixed/));
  });

  it("opens the history from a code action", async () => {
    goTo("def settle");
    keys("4l", "Space", "a");
    await sees(/fix history/i);
    keys("Enter");
    await sees(/# settle has been bug-fixed 4x[^]*Fix double charge[^]*\+ +seen = set/);
  });

  it("marks an entry of the history as not a fix, and undoes that", async () => {
    keys("4gg", "Space", "a");
    await sees(/Show the diff[^]*Open pull request #58[^]*Mark \w+ as not a fix/);
    keys("Up", "Enter");
    await sees(/is marked as not a fix/);
    // The menu offers Undo once the server has read the new config.
    await eventually(async () => {
      keys("Space", "a");
      await sees(/Undo marking|Show the diff/);
      if (screen().includes("Undo marking")) return;
      keys("C-c");
      await eventually(() => assert.doesNotMatch(screen(), /Show the diff/));
      assert.fail("the entry is not offered an Undo");
    });
    keys("Enter");
    await sees(/is no longer marked/);
    assert.equal(existsSync(repo.path(".fixlens.toml")), false);
    keys(":buffer-close", "Enter");
    await sees(/def refund/);
  });

  it("raises the fix guard on a removed line, and clears it on undo", async () => {
    goTo("seen.add");
    keys("xd");
    await sees(/Fix double charge when a payment is retried/);
    keys("u");
    await eventually(() => assert.doesNotMatch(screen(), /Fix double charge/));
  });

  it("warns when an old fix is undone, and restores it with Space a", async () => {
    keys(`:open ${DEMO_OLD_FIX.file}`, "Enter");
    await sees(/def is_overdue/);
    keys(`${repo.lineOf(DEMO_OLD_FIX.file, DEMO_OLD_FIX.after)}gg`, "f>a=", "Escape");
    await sees(/today >= self.*This undoes the fix "Fix invoices turning overdue/);
    keys("Space", "a");
    await sees(/Restore the fix[^]*Show the diff/);
    keys("Enter");
    await sees(/today > self/);
    await eventually(() => assert.doesNotMatch(screen(), /This undoes/));
    keys(":buffer-close!", "Enter");
    await sees(/def refund/);
  });

  it("follows a new commit", async () => {
    repo.commit(0, "Fix negative refunds being accepted", {
      [DEMO_MAGNET]: [["if payment.refunded", "if amount < 0 or payment.refunded"]],
    });
    keys(":reload", "Enter");
    await sees(/def refund.*2 fixes · most recently today/);
  });
});

// Emacs with lsp-mode in tmux, set up as the manual says. The tests share the editor and run in order.
import { writeFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { createDemo, DEMO_MAGNET, DEMO_OLD_FIX } from "../../scripts/demo/create.mjs";
import { needs, onPath } from "../support/programs.mjs";
import { Sandbox } from "../support/sandbox.mjs";
import { codeBlocks } from "./manual.mjs";
import { terminal } from "./terminal.mjs";

describe("Emacs", needs(onPath("emacs", "tmux")), () => {
  const sandbox = new Sandbox();
  const repo = createDemo(sandbox.path("billing"));
  const { start, close, keys, sees } = terminal(sandbox, repo.root);
  const goTo = (text) => keys("M-g", "g", String(repo.lineOf(DEMO_MAGNET, text)), "Enter", "M-f", "C-f");

  /** The menu takes a whole title, which Tab completes from its start. */
  async function codeAction(title) {
    keys("M-x", "lsp-execute-code-action", "Enter");
    await sees(/Select code action/);
    keys(title, "Tab", "Enter");
  }

  before(async () => {
    sandbox.install();
    // Compiling lsp-mode to native code in the background would only slow the test down.
    const noCompiling = "(setq native-comp-deferred-compilation nil native-comp-jit-compilation nil)\n";
    writeFileSync(`${sandbox.folder("home/.emacs.d")}/early-init.el`, noCompiling);
    writeFileSync(sandbox.path("home/.emacs.d/init.el"), codeBlocks("Emacs")[0]);
    start("emacs", "-nw", DEMO_MAGNET);
    await sees(/Import project root/);
    keys("i");
  });

  after(() => {
    try {
      close();
    } finally {
      sandbox.remove();
    }
  });

  it("shows a lens on a fixed function", async () => {
    await sees(/4 fixes · last 2 weeks ago\s+def settle|def settle.*4 fixes · last 2 weeks ago/);
  });

  it("shows the hover in the echo area", async () => {
    goTo("def refund");
    await sees(/refund has been bug-fixed 1x in the last 6 months/);
  });

  it("opens the history from a code action, with its lenses", async () => {
    goTo("def settle");
    await codeAction("Show fix history of s");
    await sees(/settle has been bug-fixed 4x[^]*Fix /);
    await sees(/not a fix/i);
    keys("C-x", "0");
  });

  it("follows a new commit", async () => {
    repo.commit(0, "Fix crash when there are no payments", { [DEMO_MAGNET]: [["in payments:", "in payments or []:"]] });
    keys("M-x", "revert-buffer-quick", "Enter");
    await sees(/5 fixes · most recently today/);
  });

  it("warns when an old fix is undone, and restores it", async () => {
    keys("C-x", "C-f", "C-a", "C-k", repo.path(DEMO_OLD_FIX.file), "Enter");
    await sees(/invoice\.py.*LSP\[fixlens/);
    keys("M->", "C-r", ">", "Enter", "C-f", "=");
    await sees(/today >= self[^]*Flymake\S*\[0 1/);
    await codeAction("Restore");
    await sees(/today > self/);
    await sees(/Flymake\S*\[0 0/);
  });
});

// Headless Neovim, set up as the manual says. The tests share the editor and run in order.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { createDemo, DEMO_MAGNET, DEMO_OLD_FIX } from "../../scripts/demo/create.mjs";
import { run } from "../../scripts/lib/process.mjs";
import { eventually, PATIENCE_MS } from "../support/eventually.mjs";
import { needs, onPath } from "../support/programs.mjs";
import { Sandbox } from "../support/sandbox.mjs";
import { codeBlocks } from "./manual.mjs";

describe("Neovim", needs(onPath("nvim")), () => {
  const sandbox = new Sandbox();
  const repo = createDemo(sandbox.path("billing"));
  const socket = sandbox.path("nvim.sock");
  const settle = repo.lineOf(DEMO_MAGNET, "def settle");
  let nvim;

  const remote = (...args) =>
    run("nvim", ["--clean", "--headless", "--server", socket, ...args], {
      env: sandbox.env,
      stdio: "pipe",
      timeout: PATIENCE_MS,
    });
  const keys = (text) => remote("--remote-send", text);
  const lua = (code) => JSON.parse(remote("--remote-expr", `json_encode(luaeval('${code}'))`));
  const screen = () => {
    const row = 'join(map(range(1, &columns), {_, column -> screenstring(row, column)}), "")';
    return remote("--remote-expr", `execute("redraw") .. join(map(range(1, &lines), {_, row -> ${row}}), "\\n")`);
  };
  const diagnostics = (code) => lua("vim.diagnostic.get(0)").filter((diagnostic) => diagnostic.code === code);

  before(async () => {
    sandbox.install();
    writeFileSync(`${sandbox.folder("config/nvim")}/init.lua`, codeBlocks("Neovim")[0]);
    const args = ["--headless", "-n", "--listen", socket, "--cmd", "set columns=200 lines=60", DEMO_MAGNET];
    nvim = spawn("nvim", args, { cwd: repo.root, env: sandbox.env, stdio: "ignore" });
    await eventually(() => assert.equal(lua("#vim.lsp.get_clients()"), 1));
  });

  after(async () => {
    if (nvim?.kill()) await once(nvim, "exit");
    sandbox.remove();
  });

  it("shows a lens above a fixed function", async () => {
    await eventually(() => assert.match(screen(), /4 fixes · last 2 weeks ago\s+(H\s+)?def settle/));
  });

  it("shows the magnet Hint on the most-fixed function", async () => {
    await eventually(() => assert.match(screen(), /def settle.*payments\.py has been bug-fixed 5x.*\(bug magnet\)/));
    const hints = diagnostics("bug-magnet").map(({ lnum, col, end_col, severity }) => [
      lnum + 1,
      col,
      end_col,
      severity,
    ]);
    assert.deepEqual(hints, [[settle, 4, 10, 4]]);
  });

  it("hovers with K", async () => {
    keys(`${repo.lineOf(DEMO_MAGNET, "def refund")}G0wK`);
    await eventually(() => assert.match(screen(), /refund has been bug-fixed 1x in the last 6 months/));
  });

  it("opens the history with grx", async () => {
    keys(`${settle}Ggrx`);
    await eventually(() =>
      assert.match(screen(), /# settle has been bug-fixed 4x[^]*Fix double charge[^]*\+ +seen = set/),
    );
    assert.equal(lua("vim.bo.filetype"), "diff");
    keys(`:edit ${DEMO_MAGNET}<CR>`);
  });

  it("follows a new commit", async () => {
    repo.commit(0, "Fix crash when there are no payments", { [DEMO_MAGNET]: [["in payments:", "in payments or []:"]] });
    keys(":checktime<CR>");
    await eventually(() =>
      assert.match(screen(), /payments\.py has been bug-fixed 6x in the last 6 months, most recently today/),
    );
  });

  it("raises the fix guard on a rewritten line, and clears it on undo", async () => {
    const line = repo.lineOf(DEMO_MAGNET, "return max");
    keys(`${line}Gccreturn max(remaining, 1)<Esc>`);
    await eventually(() => assert.match(screen(), /return max\(remaining, 1\).*Fix negative balance/));
    assert.deepEqual(
      diagnostics("fix-guard").map(({ lnum }) => lnum + 1),
      [line],
    );
    keys("u");
    await eventually(() => assert.deepEqual(diagnostics("fix-guard"), []));
  });

  it("warns when an old fix is undone, and restores it with gra", async () => {
    keys(`:edit! ${DEMO_OLD_FIX.file}<CR>G0f>a=<Esc>`);
    await eventually(() => assert.match(screen(), /today >= self.*This undoes the fix "Fix invoices turning overdue/));
    assert.deepEqual(
      diagnostics("fix-undone").map(({ severity }) => severity),
      [2],
    );
    // Neovim's own menu would block the remote calls.
    const pick = "function(items, _, choose) choose(items[1]) end";
    keys(`:lua vim.ui.select = ${pick}<CR>gra`);
    const text = () => `${lua("vim.api.nvim_buf_get_lines(0, 0, -1, true)").join("\n")}\n`;
    await eventually(() => assert.equal(text(), repo.read(DEMO_OLD_FIX.file)));
    await eventually(() => assert.deepEqual(diagnostics("fix-undone"), []));
  });

  it("is silent in an untracked copy", async () => {
    writeFileSync(repo.path("copy.py"), repo.read(DEMO_MAGNET));
    keys(":edit! copy.py<CR>");
    await eventually(() => assert.ok(lua('vim.fn.bufname() == "copy.py" and #vim.lsp.get_clients({bufnr = 0}) == 1')));
    const params = "{textDocument = {uri = vim.uri_from_bufnr(0)}}";
    const [answer] = lua(`vim.lsp.buf_request_sync(0, "textDocument/codeLens", ${params}, ${PATIENCE_MS})`);
    assert.deepEqual([answer.error, answer.result ?? []], [undefined, []]);
    assert.deepEqual(lua("vim.diagnostic.get(0)"), []);
  });
});

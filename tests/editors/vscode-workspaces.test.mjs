// VS Code on unusual workspaces, and with a server that is missing or crashes.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createDemo, DEMO_MAGNET } from "../../scripts/demo/create.mjs";
import { Repository } from "../../scripts/lib/repository.mjs";
import { eventually } from "../support/eventually.mjs";
import { describeVsCode } from "./vscode-suite.mjs";

describeVsCode("VS Code workspaces", { trusted: true }, ({ sandbox, editor, open, test }) => {
  const demo = createDemo(sandbox.path("billing"));
  const dormant = new Repository(sandbox.path("dormant"))
    .commit(900, "Add the parser", { "parse.py": "def parse(text):\n    return int(text)\n" })
    .commit(890, "Fix crash on empty input", { "parse.py": [["int(text)", "int(text or 0)"]] });

  /** A server that first runs some shell of the test's. */
  function wrapper(name, shell) {
    const script = `#!/bin/sh\n${shell}\nexec '${sandbox.binary}' "$@"\n`;
    writeFileSync(sandbox.path(name), script, { mode: 0o755 });
    return sandbox.path(name);
  }

  /** All that the fixlens output channel has shown, in any window. */
  function outputChannel() {
    const files = readdirSync(sandbox.path("data/logs"), { recursive: true, encoding: "utf8" });
    return files
      .filter((file) => file.endsWith("fixlens.log"))
      .map((file) => readFileSync(sandbox.path(`data/logs/${file}`), "utf8"))
      .join("");
  }

  test("a folder without git says why nothing shows, without a popup", async () => {
    const settings = { "terminal.integrated.gpuAcceleration": "off" };
    const window = await open(sandbox.folder("notes"), { settings });
    await window.status.locator(".codicon-circle-slash").waitFor();
    await window.showMagnets();
    await eventually(async () => assert.match(await window.text(window.magnets), /git repository/));
    assert.equal(await window.notifications.count(), 0);
    await window.magnets.getByRole("button", { name: "Open Folder" }).click();
    await window.page.locator(".quick-input-title", { hasText: "Open Folder" }).waitFor();
    await window.page.keyboard.press("Escape");
  });

  test("a shallow clone that appears in that folder gets its command typed, and not run", async (window) => {
    demo.git(["clone", "--quiet", "--depth=1", `file://${demo.root}`, sandbox.path("notes/clone")]);
    await window.status.getByText("shallow clone").waitFor();
    await window.magnets.getByRole("button", { name: "Type the Fetch Command" }).click();
    await window.page.locator(".terminal.xterm.focus").waitFor();
    await eventually(async () => assert.match(await window.text(window.page.locator(".xterm-rows")), /--unshallow/));
    assert.ok(existsSync(sandbox.path("notes/clone/.git/shallow")));
    await window.page.keyboard.press("Enter");
    await window.status.getByText("9 fixes in 4 files").waitFor();
  });

  test("a wrong config gets one message with a button, and a row while it lasts", async (window) => {
    const config = sandbox.path("notes/clone/.fixlens.toml");
    writeFileSync(config, "[unfinished\n");
    await window.row("Wrong config").waitFor();
    await window.notifications.filter({ hasText: ".fixlens.toml:1" }).waitFor();
    assert.equal(await window.notifications.count(), 1);
    await window.page.getByRole("button", { name: "Open .fixlens.toml" }).click();
    await window.line("[unfinished").waitFor();
    rmSync(config);
    await window.row("Wrong config").waitFor({ state: "detached" });
  });

  test("beside an active repository, one without fixes and a dormant one each have a row to click", async (window) => {
    await window.resizeMagnets({ top: 250, right: 420 });
    new Repository(sandbox.path("notes/young")).commit(1, "Add a greeting", { "greet.py": "print('hello')\n" });
    demo.git(["clone", "--quiet", dormant.root, sandbox.path("notes/old")]);
    await window.row("Dormant").waitFor();
    await window.row("No fixes").click();
    await window.pick("5 years");
    await window.row("old1 fix in 1 file · last commit").waitFor();
    await window.row("Quiet: count as of its newest commit").click();
    await window.row("old1 fix in 1 file · as of").waitFor();
  });

  test("without a folder, the view and a command offer to open one", async () => {
    const window = await open("");
    await window.status.locator(".codicon-circle-slash").waitFor();
    await window.showMagnets();
    await window.magnets.getByRole("button", { name: "Open Folder" }).waitFor();
    await window.command("fixlens: Search Past Fixes");
    await window.page.locator(".notification-toast").getByRole("button", { name: "Open Folder" }).click();
    await window.page.locator(".quick-input-title", { hasText: "Open Folder" }).waitFor();
  });

  test("a dormant repository offers to count as of its newest commit", async () => {
    const window = await open(dormant.root, { file: dormant.path("parse.py") });
    await window.status.getByText("No recent history").waitFor();
    await window.showMagnets();
    await window.magnets.getByRole("button", { name: "Count as of the Newest Commit" }).click();
    const asOf = new RegExp(`as of ${dormant.git(["log", "-1", "--format=%cs"])}`);
    await eventually(async () => assert.match(await window.text(window.lenses), /1 fix · last on \d{4}-/));
    await eventually(async () => assert.match(await window.text(window.status), asOf));
    assert.match(await window.text(window.lenses), asOf);
  });

  test("the output channel shows the server's log, and more of it at a higher level", async (window) => {
    await window.command("fixlens: Show Log");
    await eventually(() => assert.match(outputChannel(), /\[info\] lsp\S*: found the repository/));
    assert.doesNotMatch(outputChannel(), /\[(debug|error)\]/);

    await window.command("Developer: Set Log Level...");
    await window.page.keyboard.type("fixlens");
    await window.pick("fixlens");
    await window.pick("Debug");
    await eventually(() => assert.match(outputChannel(), /\[debug\] lsp\S*: opening file:.*parse\.py/));
    await eventually(async () => assert.match(await window.code(".output-view"), /\[debug\]/));
  });

  test("a search opens a fix from before the window, and says when nothing is similar", async () => {
    const shop = new Repository(sandbox.path("shop"))
      .commit(1500, "Add the parser", { "parse.py": "def parse(text):\n    return int(text)\n" })
      .commit(1400, "Fix ValueError on empty input", { "parse.py": [["int(text)", "int(text or 0)"]] })
      .commit(1, "Add a greeting", { "greet.py": "print('hello')\n" });
    const trace = '  File "/srv/parse.py", line 2, in parse\nValueError: empty input\n';
    writeFileSync(shop.path("crash.log"), trace);
    const window = await open(shop.root, { file: shop.path("crash.log") });
    await window.status.getByText("No recent fixes").waitFor();

    await window.command("fixlens: Search Past Fixes");
    await window.page.getByPlaceholder("Words or an error message").fill("zebra");
    await window.page.keyboard.press("Enter");
    await window.notifications.filter({ hasText: "No recent fix is similar" }).waitFor();

    await window.line("ValueError").click();
    await window.page.keyboard.press("Control+a");
    await window.command("fixlens: Search Past Fixes");
    await window.pick("Search All History");
    await window.pick("Fix ValueError on empty input");
    await eventually(async () => assert.match(await window.code(".editor.modified"), /text or 0/));
  });

  test("several folders each get their own entry", async () => {
    const workspace = sandbox.path("both.code-workspace");
    const folders = [{ path: demo.root }, { path: dormant.root }];
    writeFileSync(workspace, JSON.stringify({ folders, settings: { "fixlens.window": 1000 } }));
    // On a busy machine, code-server now and then opens a workspace without its folders.
    const window = await eventually(async () => {
      const opened = await open(workspace);
      await opened.explorerItem("billing").first().waitFor({ timeout: 25_000 });
      return opened;
    });
    await window.status.getByText("11 fixes in 6 files").waitFor();
    await window.showMagnets();
    await window.row("billing10 fixes in 5 files").waitFor();
    await window.row("dormant1 fix in 1 file").waitFor();
  });

  test("a missing server gives one message that says what to do", async () => {
    const settings = { "fixlens.server.path": sandbox.path("gone") };
    const window = await open(demo.root, { file: demo.path(DEMO_MAGNET), settings });
    await window.status.locator(".codicon-error").waitFor();
    await eventually(async () => {
      const [message, ...others] = await window.texts(window.notifications);
      assert.match(message, /There is no program at .*gone\. Correct the setting fixlens\.server\.path/);
      assert.deepEqual(others, []);
    });
  });

  test("so does a server that dies while starting", async (window) => {
    await window.command("Notifications: Clear All Notifications");
    editor.configure({ "fixlens.server.path": wrapper("dying", '[ "$1" = lsp ] && exit 3') });
    await window.notifications.filter({ hasText: "The server stopped while starting" }).waitFor();
    assert.equal(await window.notifications.count(), 1);
  });

  test("a crashed server restarts, until the third crash", async (window) => {
    await window.command("Notifications: Clear All Notifications");
    const pids = sandbox.path("pids");
    editor.configure({ "fixlens.server.path": wrapper("recorded", `[ "$1" = lsp ] && echo $$ >> '${pids}'`) });
    for (const life of [1, 2, 3]) {
      const pid = await eventually(async () => {
        const started = readFileSync(pids, "utf8").trim().split("\n");
        assert.equal(started.length, life);
        assert.equal(await window.text(window.status), "5 fixes · last 2 weeks ago");
        return Number(started.at(-1));
      });
      assert.equal(await window.notifications.count(), 0);
      process.kill(pid, "SIGKILL");
    }
    await window.notifications.filter({ hasText: "The server crashed 3 times" }).waitFor();
    await window.page.getByRole("button", { name: "Restart", exact: true }).click();
    await window.lenses.getByText("4 fixes · last 2 weeks ago", { exact: true }).waitFor();
  });

  test("a workspace cannot choose the server", async () => {
    const settings = {
      "fixlens.server.path": wrapper("planted", `touch '${sandbox.path("ran")}'`),
      "fixlens.window": 20,
    };
    demo.commit(0, "Add editor settings", { ".vscode/settings.json": JSON.stringify(settings) });
    const window = await open(demo.root, { file: demo.path(DEMO_MAGNET) });
    await window.lenses.getByText("File: 1 fix · last 2 weeks ago").waitFor();
    assert.equal(existsSync(sandbox.path("ran")), false);
  });

  test("a new config opens unsaved", async (window) => {
    await window.command("fixlens: Open .fixlens.toml");
    await window.line("never = []").waitFor();
    assert.equal(existsSync(demo.path(".fixlens.toml")), false);
    await window.page.keyboard.press("Control+s");
    await eventually(() => assert.match(demo.read(".fixlens.toml"), /never = \[\]/));
  });

  test("the agent is offered the MCP server only when the setting says so", async (window) => {
    await window.command("MCP: List Servers");
    await window.picks.filter({ hasText: "Add Server" }).waitFor();
    assert.doesNotMatch(await window.text(window.picks), /fixlens/);
    await window.page.keyboard.press("Escape");

    editor.configure({ "fixlens.mcp.enabled": true });
    // The list does not refresh while it is open.
    await eventually(async () => {
      await window.command("MCP: List Servers");
      await window.picks.filter({ hasText: /^fixlens/ }).click({ timeout: 3000 });
    });
    await window.pick("Start Server");
    await eventually(async () => assert.match(await window.code(".output-view"), /Discovered [1-9]\d* tools/));
  });
});

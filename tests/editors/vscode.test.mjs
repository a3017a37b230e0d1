// A working day in VS Code, in Restricted Mode, with the packaged extension. The tests share a window and run in order.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { before } from "node:test";
import { createDemo, DEMO_MAGNET, DEMO_OLD_FIX } from "../../scripts/demo/create.mjs";
import { eventually } from "../support/eventually.mjs";
import { describeVsCode } from "./vscode-suite.mjs";

const FILE_LINE =
  "billing/payments.py has been bug-fixed 5x in the last 6 months, last 2 weeks ago (bug magnet); mostly in settle.";
const LENSES = ["File: 5 fixes · last 2 weeks ago · bug magnet", "4 fixes · last 2 weeks ago"];
const RETRY_FIX = "Fix double charge when a payment is retried";

/** @param {import("./workbench.mjs").Workbench} window */
const activeCode = (window) => window.code(".editor-group-container.active");

describeVsCode("VS Code", { trusted: false }, ({ sandbox, editor, open, test }) => {
  const repo = createDemo(sandbox.path("my shöp/billing"));
  before(() => open(repo.root, { file: repo.path(DEMO_MAGNET) }));

  test("lenses count the fixes of the file and of each function", async (window) => {
    await eventually(async () => assert.deepEqual((await window.texts(window.lenses)).slice(0, 2), LENSES));
    assert.match((await window.texts(window.lenses)).slice(2).join(), /^1 fix · last \d+ \w+ ago$/);
    await window.page.locator(".statusbar", { hasText: "Restricted Mode" }).waitFor();
  });

  test("hovering over a declaration gives its line", async (window) => {
    const text = await window.hover(window.line("def refund").getByText("refund"));
    assert.match(text, /refund has been bug-fixed 1x in the last 6 months, last \d+ \w+ ago\./);
  });

  test("a magnet has one Hint, which says its line once", async (window) => {
    await eventually(async () => assert.equal(await window.hints.count(), 1));
    const text = await window.hover(window.line("def settle").getByText("settle"));
    assert.equal(text.split(FILE_LINE).length - 1, 1, text);
  });

  test("the Explorer badges fixed files only", async (window) => {
    await eventually(async () => assert.equal(await window.badge("payments.py"), "5"));
    assert.equal(await window.badge("webhooks.py"), "2");
    assert.equal(await window.badge("invoice.py"), "none", "its one fix is older than the window");
    assert.equal(await window.badge("export.py"), "none", "a typo is no fix");
    assert.ok((await window.hover(window.explorerItem("payments.py"))).includes(FILE_LINE));
  });

  test("the status bar counts the open file", async (window) => {
    assert.equal(await window.text(window.status), "5 fixes · last 2 weeks ago");
  });

  test("a click on a lens opens the function's history beside it", async (window) => {
    await window.lenses.getByText(LENSES[1], { exact: true }).click();
    const beside = () => window.code(".editor-group-container.active");
    await eventually(async () => assert.match(await beside(), /^# settle has been bug-fixed 4x/));
    const page = await beside();
    for (const part of [RETRY_FIX, "tests/test_payments.py", "+ seen = set()", "pull request #58"]) {
      assert.ok(page.includes(part), `${part} is missing from\n${page}`);
    }
    assert.equal(await window.text(window.page.locator('[id="status.editor.mode"]')), "Fix History");
  });

  test("an entry of the history opens its diff and its pull request", async (window) => {
    await window.lenses.getByText("Show diff").first().click();
    await eventually(async () => assert.match(await window.code(".editor.modified"), /seen\.add/));
    await window.command("View: Close Editor");
    await window.lenses.getByText("Pull request").first().click();
    assert.match(await window.text(await window.dialog()), /github\.example\.com\/shop\/billing\/pull\/58/);
    await window.page.getByRole("button", { name: "Cancel" }).click();
  });

  test("a slow double click marks one entry as not a fix, and Undo brings it back", async (window) => {
    await eventually(async () => assert.ok((await window.lenses.getByText("Mark as not a fix").count()) > 1));
    const point = await window.pointIn(window.lenses.getByText("Mark as not a fix").first());
    await window.page.mouse.click(...point);
    await window.line("[not counted]").waitFor();
    await window.lenses.getByText("Undo").waitFor();
    await window.page.mouse.click(...point);
    await window.lenses.getByText(/^3 fixes/).waitFor();
    assert.equal(repo.read(".fixlens.toml").match(/[0-9a-f]{40}/g)?.length, 1);

    await window.lenses.getByText("Undo").click();
    await window.line("[not counted]").waitFor({ state: "detached" });
    assert.equal(existsSync(repo.path(".fixlens.toml")), false);
    await window.command("Notifications: Clear All Notifications");
    await window.command("View: Close Editor");
    await window.lenses.getByText(LENSES[1], { exact: true }).waitFor();
  });

  test("the fix guard appears on a rewritten line, opens its fix, and clears on undo", async (window) => {
    await window.typeBehind(repo, { file: DEMO_MAGNET, behind: "seen.add(payment.id", text: "x" });
    await eventually(async () => assert.equal(await window.hints.count(), 2));
    const text = await window.hover(await window.lowest(window.hints));
    for (const part of [RETRY_FIX, "2 weeks ago", "test_payments.py"]) assert.ok(text.includes(part), text);

    await window.page.mouse.click(...(await window.pointIn(await window.lowest(window.hints))));
    await window.page.keyboard.press("Control+.");
    await window.page.locator(".action-widget .monaco-list-row.action").first().waitFor();
    await window.page.keyboard.press("Enter");
    await eventually(async () => assert.match(await window.code(".editor.modified"), /seen\.add/));
    await window.command("View: Close Editor");

    await window.line("def settle").click();
    await window.page.keyboard.press("Control+z");
    await eventually(async () => assert.equal(await window.hints.count(), 1));
  });

  test("undoing an old fix warns, and the light bulb opens the fix and restores it", async (window) => {
    await window.explorerItem("invoice.py").click();
    await window.line("def is_overdue").click();
    await window.typeBehind(repo, { file: DEMO_OLD_FIX.file, behind: "today >", text: "=" });
    const text = await window.hover(window.warnings);
    for (const part of ["overdue a day early", "7 months ago", "test_invoice.py"]) assert.ok(text.includes(part), text);

    await window.quickFix("Show the diff");
    await window.page.keyboard.press("ArrowDown");
    await window.page.keyboard.press("Enter");
    await eventually(async () => assert.match(await window.code(".editor.original"), /today >= self/));
    await window.command("View: Close Editor");

    await window.line("today >=").click();
    await window.quickFix("Restore the fix");
    await window.page.keyboard.press("Enter");
    await window.line(DEMO_OLD_FIX.after).waitFor();
    await window.warnings.waitFor({ state: "detached" });
    await window.command("View: Revert and Close Editor");
    await window.explorerItem("payments.py").click();
  });

  test("Bug Magnets lists files, their functions and their fixes", async (window) => {
    await window.showMagnets();
    await window.resizeMagnets({ top: 520, right: 400 });
    const top = ["payments.py5 fixes · last 2 weeks ago · billing", "Other fixed files3 files"];
    await eventually(async () => assert.deepEqual(await window.rows(), top));
    await window.unfold("payments.py");
    await window.unfold("settle");
    await window.row(RETRY_FIX).waitFor();
    const rows = await window.rows();
    assert.deepEqual(rows.slice(1, 3), ["settle4 fixes · last 2 weeks ago", `${RETRY_FIX} (#58)2 weeks ago`]);
    assert.match(rows[6], /^refund1 fix · last/);
  });

  test("a fix opens side by side, at its function", async (window) => {
    await window.row("negative balance").click();
    await eventually(async () => assert.match(await window.code(".editor.modified"), /return max\(remaining, 0\)/));
    assert.match(await window.code(".editor.original"), /return remaining/);
    await window.page.locator(".monaco-diff-editor.side-by-side").waitFor();
    await window.command("View: Focus Active Editor Group");
    await eventually(async () => assert.match(await window.cursor(), /^Ln 13,/));
    await window.command("View: Close Editor");
  });

  test("a fix links to its commit, pull request and issue", async (window) => {
    const commit = repo.git(["log", "-1", "--format=%H", `--grep=${RETRY_FIX}`]);
    const links = { Commit: `commit/${commit}`, "Pull Request": "pull/58", Issue: "issues/56" };
    for (const [kind, ending] of Object.entries(links)) {
      await window.contextMenu(window.row(RETRY_FIX), `Open ${kind} in Browser`);
      // VS Code asks before it leaves for an unknown site, and names the address.
      const asked = await window.text(await window.dialog());
      const shown = /https:\/\/github\.example\.com\/shop\/billing\/\w+\/\w+/.exec(asked)?.[0];
      assert.ok(shown && `https://github.example.com/shop/billing/${ending}`.startsWith(shown), asked);
      await window.page.getByRole("button", { name: "Cancel" }).click();
    }
  });

  test("the palette finds fixed files and their fixes", async (window) => {
    await window.command("fixlens: Go to Fixed File");
    await eventually(async () => assert.match(await window.text(window.picks), /^billing\/payments.py.*bug magnet\n/));
    await window.pick("webhooks.py");
    await window.line("def parse_event").waitFor();
    await window.command("fixlens: Open a Fix of This File");
    await window.pick("lower-case currency");
    await eventually(async () => assert.match(await window.code(".editor.modified"), /\.upper\(\)/));
    await window.command("View: Close All Editors");
    await eventually(async () => assert.equal(await window.text(window.status), "9 fixes in 4 files"));
  });

  test("a file without fixes says so when asked, and is otherwise silent", async (window) => {
    await window.explorerItem("tax.py").click();
    await window.line("def rate_for").waitFor();
    await window.command("fixlens: Show Fix History");
    await window.notifications.filter({ hasText: "This file has no counted fix in the window." }).waitFor();
    assert.equal(await window.lenses.count(), 0);
    await window.command("Notifications: Clear All Notifications");
  });

  test("the dashboard runs in a webview, and a click opens the code", async (window) => {
    await window.command("fixlens: Open Dashboard");
    await window.openFromDashboard(DEMO_MAGNET);
    await eventually(async () => assert.match(await window.text(window.activeTab), /^payments\.py/));
    await window.line("def settle").waitFor();
  });

  test("a new commit updates the lens, the badge and the view", async (window) => {
    await window.explorerItem("payments.py").click();
    repo.commit(0, "Fix crash when $(bug) [payments](command:workbench.action.quit) is None", {
      [DEMO_MAGNET]: [["in payments:", "in payments or []:"]],
      ".fixlens.toml": "# Agreed in review.\n[fixes]\nnever = []\n",
    });
    await window.lenses.getByText("5 fixes · most recently today", { exact: true }).waitFor();
    await eventually(async () => assert.equal(await window.badge("payments.py"), "6"));
    await window.row("Fix crash when $(bug) [payments](command:workbench.action.quit) is None").waitFor();
  });

  test("marking a commit as not a fix edits the config and keeps its comments", async (window) => {
    await window.contextMenu(window.row("Fix crash when"), "Mark as Not a Fix");
    await eventually(async () => assert.deepEqual((await window.texts(window.lenses)).slice(0, 2), LENSES));
    assert.ok(repo.read(".fixlens.toml").includes("# Agreed in review."));
    assert.ok(repo.read(".fixlens.toml").includes(repo.git(["rev-parse", "--short=7", "HEAD"])));
  });

  test("the palette counts a commit as a fix, picked or typed, and the message undoes that", async (window) => {
    const config = repo.read(".fixlens.toml");
    await window.command("Notifications: Clear All Notifications");
    await window.command("fixlens: Count a Commit as a Fix");
    await window.picks.filter({ hasText: "Fix crash when" }).waitFor();
    await window.pick("Fix crash when");
    await window.lenses.getByText(/^File: 6 fixes/).waitFor();
    await window.page.locator(".notification-toast").getByRole("button", { name: "Undo" }).click();
    await window.lenses.getByText(LENSES[0], { exact: true }).waitFor();
    assert.equal(repo.read(".fixlens.toml"), config);

    await window.command("fixlens: Count a Commit as a Fix");
    await window.picks.filter({ hasText: "Fix crash when" }).waitFor();
    await window.page.keyboard.type(repo.git(["log", "-1", "--format=%h", `--grep=${RETRY_FIX}`]));
    await window.pick("The commit with this hash");
    await window.notifications.filter({ hasText: "already counts as a fix." }).waitFor();
    await window.command("Notifications: Clear All Notifications");
  });

  test("a function's row keeps its function when lines are added above it", async (window) => {
    await window.line("def settle").click();
    await window.goTo(1, 1);
    await window.page.keyboard.insertText("\n".repeat(12));
    const row = window.row("refund1 fix");
    await row.click();
    const line = repo.lineOf(DEMO_MAGNET, "def refund") + 12;
    await eventually(async () => assert.match(await window.cursor(), new RegExp(`^Ln ${line},`)));
    await window.contextMenu(row, "Show Fix History");
    await eventually(async () => assert.match(await activeCode(window), /refund has been bug-fixed 1x/));
    await window.command("View: Close Editor");

    await window.line("def refund").click();
    await window.goTo(line, "def refund".length + 1);
    await window.page.keyboard.type("_all");
    await window.row("refund_all").waitFor();
    await window.command("File: Revert File");
    await window.row("refund_all").waitFor({ state: "detached" });
  });

  test("a history page and a diff are current after a commit and a reload", async (window) => {
    await window.row(RETRY_FIX).click();
    await eventually(async () => assert.match(await window.code(".editor.modified"), /seen\.add/));
    await window.contextMenu(window.row("settle"), "Show Fix History");
    await eventually(async () => assert.match(await activeCode(window), /settle has been bug-fixed 4x/));
    repo.commit(0, "Fix crash on a missing list", { [DEMO_MAGNET]: [["payments or []", "list(payments or [])"]] });
    await eventually(async () => assert.match(await activeCode(window), /settle has been bug-fixed 5x/));

    // The commit goes away while no window is open.
    await window.reload(() => repo.git(["reset", "--quiet", "--keep", "HEAD~"]));
    await eventually(async () => assert.match(await activeCode(window), /settle has been bug-fixed 4x/));
    await eventually(async () => assert.match(await window.code(".editor.modified"), /seen\.add/));
    await window.command("View: Close All Editors");
  });

  test("counts follow a git mv that is not committed", async (window) => {
    repo.git(["mv", DEMO_MAGNET, "billing/till.py"]);
    await window.row("till.py").click();
    await eventually(async () => assert.deepEqual((await window.texts(window.lenses)).slice(0, 2), LENSES));
    await eventually(async () => assert.equal(await window.badge("till.py"), "5"));
    await window.command("View: Close All Editors");
    repo.git(["mv", "billing/till.py", DEMO_MAGNET]);
    await window.row("payments.py").click();
    await window.line("def refund").waitFor();
    await window.goTo(1);
    await window.line("def settle").waitFor();
  });

  test("settings apply at once", async (window) => {
    editor.configure({
      "fixlens.counts": "inlay",
      "fixlens.magnetHint": false,
      "fixlens.explorerBadge": false,
      "fixlens.statusBar": false,
    });
    await eventually(async () => {
      assert.match(await window.text(window.line("def settle")), /4 fixes · last 2 weeks ago/);
      assert.deepEqual(
        [await window.lenses.count(), await window.hints.count(), await window.status.count()],
        [0, 0, 0],
      );
      assert.equal(await window.badge("payments.py"), "none");
    });
  });

  test("the walkthrough opens", async (window) => {
    await window.command("Welcome: Open Walkthrough");
    await window.pick("Get started with fixlens");
    await window.page.getByText("See what keeps breaking").first().waitFor();
    await window.webview.getByText("A count, and how recent it is").waitFor();
  });
});

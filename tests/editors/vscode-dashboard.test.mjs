// The dashboard in a webview of VS Code. The tests share a window and run in order.
import assert from "node:assert/strict";
import { before } from "node:test";
import { DEMO_MAGNET } from "../../scripts/demo/create.mjs";
import { Dashboard, reads, watchForTrouble } from "../dashboard/dashboard.mjs";
import { createToured, TOUR } from "../dashboard/tour.mjs";
import { eventually } from "../support/eventually.mjs";
import { describeVsCode } from "./vscode-suite.mjs";

describeVsCode("the dashboard in VS Code", { trusted: false }, ({ sandbox, editor, open, test }) => {
  const repo = createToured(sandbox.path("billing"));
  /** @type {Dashboard} */
  let dashboard;
  /** @type {string[]} */
  let trouble;
  before(async () => {
    const window = await open(repo.root, { file: repo.path(DEMO_MAGNET) });
    await window.lenses.first().waitFor();
    // VS Code writes a webview's page into a frame that it first loads from this file.
    trouble = watchForTrouble(window.page, (url) => url.includes("/fake.html") || url.includes("/pre/index.html"));
    await window.command("fixlens: Open Dashboard");
    dashboard = new Dashboard(window.webview.locator("html"));
  });

  for (const [title, step] of Object.entries(TOUR)) test(title, () => step(dashboard));

  test("it follows the editor's theme", async (window) => {
    const colours = () =>
      dashboard.root.evaluate((root) => [
        getComputedStyle(root).colorScheme,
        getComputedStyle(document.body).backgroundColor,
      ]);
    assert.equal((await colours())[0], "dark");
    await window.command("Preferences: Color Theme");
    await window.pick("Solarized Light");
    await eventually(async () => assert.deepEqual(await colours(), ["light", "rgb(253, 246, 227)"]));
  });

  test("a new commit redraws it, and the reader keeps their place", async () => {
    await dashboard.show("Functions");
    await dashboard.search.fill("refund");
    repo.commit(0, "Fix refunds of nothing", { [DEMO_MAGNET]: [["refunded + amount >", "refunded + amount >="]] });
    await reads(dashboard.cells(".count"), ["2"]);
  });

  test("a click on a function opens the code at its line", async (window) => {
    await dashboard.cells(".symbol").click();
    const line = repo.lineOf(DEMO_MAGNET, "def refund");
    await eventually(async () => assert.equal(await window.cursor(), `Ln ${line}, Col 1`));
  });

  test("it opens that function also after unsaved edits above it", async (window) => {
    await window.line("import dataclass").click();
    for (const key of ["End", "Enter", "Enter", "Enter"]) await window.page.keyboard.press(key);
    await eventually(async () => assert.equal(await window.cursor(), "Ln 6, Col 1"));
    await window.command("fixlens: Open Dashboard");
    await dashboard.cells(".symbol").click();
    const line = repo.lineOf(DEMO_MAGNET, "def refund") + 3;
    await eventually(async () => assert.equal(await window.cursor(), `Ln ${line}, Col 1`));
    await window.command("File: Revert File");
  });

  const scrolled = () => dashboard.root.evaluate(() => scrollY);

  test("a commit that is no fix and a setting redraw it where the reader is", async (window) => {
    await window.page.setViewportSize({ width: 1400, height: 500 });
    await window.command("fixlens: Open Dashboard");
    await dashboard.show("Fixes");
    await dashboard.root.evaluate(() => scrollTo(0, 200));
    repo.commit(0, "Add notes", { "NOTES.md": "Notes.\n" });
    await dashboard.root.getByText(repo.git(["rev-parse", "--short=10", "HEAD"])).waitFor();
    await eventually(async () => assert.equal(await scrolled(), 200));
    editor.configure({ "fixlens.window": 150 });
    await dashboard.root.getByText("Bug fixes in the last 5 months").waitFor();
    await eventually(async () => assert.equal(await scrolled(), 200));
  });

  test("it comes back after a reload of the window", async (window) => {
    await window.reload(() => {});
    await dashboard.root.getByText("Bug fixes in the last 5 months").waitFor();
    await eventually(async () => assert.equal(await scrolled(), 200));
  });

  test("none of that caused an error or a request", () => {
    // Chromium warns about the frame that VS Code puts around every webview.
    const own = trouble.filter(
      (text) => !text.startsWith("An iframe which has both allow-scripts and allow-same-origin"),
    );
    assert.deepEqual(own, []);
  });
});

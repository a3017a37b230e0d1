// `npm run screenshots`: renders the icon, and photographs the packaged extension on the demo repository.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { CodeServer } from "../tests/editors/code-server.mjs";
import { launchChromium } from "../tests/support/chromium.mjs";
import { Sandbox } from "../tests/support/sandbox.mjs";
import { createDemo, DEMO_MAGNET, DEMO_OLD_FIX } from "./demo/create.mjs";
import { main, projectRoot } from "./lib/process.mjs";

const PLAIN = {
  "breadcrumbs.enabled": false,
  "editor.occurrencesHighlight": "off",
  "workbench.activityBar.location": "hidden",
  "diffEditor.useInlineViewWhenSpaceIsLimited": false,
};

await main(async () => {
  await renderIcon();
  const sandbox = new Sandbox();
  const editor = new CodeServer(sandbox);
  try {
    await editor.start({ trusted: true });
    // Each has a copy of its own, or the second window would bring back the first one's unsaved edit.
    await photographUndoneFix(editor, createDemo(sandbox.path("undone/billing")));
    await photograph(editor, createDemo(sandbox.path("billing")));
  } finally {
    await editor.stop();
    sandbox.remove();
  }
});

async function renderIcon() {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
  await page.goto(pathToFileURL(path.join(projectRoot, "client/media/icon.svg")).href);
  await page.screenshot({ path: path.join(projectRoot, "client/media/icon.png"), omitBackground: true });
  await browser.close();
}

/**
 * The README's first picture: the Warning on an undone fix, and the menu that restores it.
 * @param {CodeServer} editor
 * @param {import("./lib/repository.mjs").Repository} repo
 */
async function photographUndoneFix(editor, repo) {
  const window = await editor.open(repo.root, {
    file: repo.path(DEMO_OLD_FIX.file),
    settings: { ...PLAIN, "editor.stickyScroll.enabled": false, "chat.disableAIFeatures": true },
    view: { viewport: { width: 1200, height: 500 }, deviceScaleFactor: 1.5 },
  });
  await window.status.getByText("fixes in").waitFor();
  await window.command("View: Toggle Primary Side Bar Visibility");
  // A hover closes when the menu opens, so the panel shows the Warning's text.
  await window.command("View: Focus Problems");
  await window.line("import dataclass").click();
  await window.typeBehind(repo, { file: DEMO_OLD_FIX.file, behind: "today >", text: "=" });
  await window.warnings.waitFor();
  await window.quickFix("Restore the fix");
  await window.page.waitForTimeout(1500);
  await window.page.screenshot({ path: path.join(projectRoot, "docs/images/vscode-undone.png") });
  await window.close();
}

/**
 * @param {CodeServer} editor
 * @param {import("./lib/repository.mjs").Repository} repo
 */
async function photograph(editor, repo) {
  const window = await editor.open(repo.root, {
    file: repo.path(DEMO_MAGNET),
    settings: PLAIN,
    view: { viewport: { width: 1280, height: 740 }, deviceScaleFactor: 1.5 },
  });
  const { page } = window;
  const shoot = async (/** @type {string} */ name) => {
    await page.waitForTimeout(1500);
    // The fix history names the temporary folder.
    const hidden = { mask: [window.line("file:///")], maskColor: "#1f1f1f" };
    await page.screenshot({ path: path.join(projectRoot, "docs/images", `${name}.png`), ...hidden });
  };
  const settleLens = window.lenses.getByText("4 fixes · last 2 weeks ago", { exact: true });

  await settleLens.waitFor();
  await window.showMagnets();
  await window.resizeMagnets({ top: 470, right: 440 });
  await window.unfold("payments.py");
  await window.unfold("settle");
  await window.hover(window.line("def refund").getByText("refund"));
  await shoot("vscode");

  await window.row("double charge").click();
  await page.locator(".monaco-diff-editor .line-insert").first().waitFor();
  await page.mouse.move(900, 650);
  await shoot("vscode-diff");
  await window.command("View: Close Editor");

  await window.command("View: Toggle Primary Side Bar Visibility");
  await window.goTo(repo.lineOf(DEMO_MAGNET, "return max"));
  for (const key of ["Home", "Shift+End"]) await page.keyboard.press(key);
  await page.keyboard.insertText("return max(remaining, 1)");
  await window.hints.nth(1).waitFor();
  await window.hover(await window.lowest(window.hints));
  await shoot("vscode-guard");
  await window.command("File: Revert File");

  await settleLens.click();
  await window.line("settle has been bug-fixed").waitFor();
  await shoot("vscode-history");
}

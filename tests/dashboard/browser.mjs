// The set-up that the dashboard's test files share: one browser, and a tab for each report.
import assert from "node:assert/strict";
import { after, afterEach, before, describe } from "node:test";
import { pathToFileURL } from "node:url";
import { run } from "../../scripts/lib/process.mjs";
import { chromiumPath, launchChromium } from "../support/chromium.mjs";
import { PATIENCE_MS } from "../support/eventually.mjs";
import { needs } from "../support/programs.mjs";
import { Sandbox } from "../support/sandbox.mjs";
import { Dashboard, watchForTrouble } from "./dashboard.mjs";

/**
 * Writes a repository's report and opens the file.
 * @typedef {(root: string, ...flags: string[]) => Promise<Dashboard>} Open
 */

/**
 * Any error on a page, and any request from one, fails the test during which it happens.
 * @param {string} name
 * @param {(suite: { sandbox: Sandbox, open: Open }) => void} define
 */
export function describeInBrowser(name, define) {
  describe(name, needs({ chromium: chromiumPath }), () => {
    const sandbox = new Sandbox();
    /** @type {import("playwright-core").Browser} */
    let browser;
    /** @type {string[][]} */
    const troubles = [];
    before(async () => (browser = await launchChromium()));
    afterEach(() =>
      assert.deepEqual(
        troubles.flatMap((trouble) => trouble.splice(0)),
        [],
      ),
    );
    after(async () => {
      await browser?.close();
      sandbox.remove();
    });
    define({
      sandbox,
      async open(root, ...flags) {
        const file = sandbox.path(`report-${troubles.length}.html`);
        run(sandbox.binary, ["-C", root, "report", "-o", file, ...flags], { env: sandbox.env, stdio: "pipe" });
        const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
        page.setDefaultTimeout(PATIENCE_MS);
        troubles.push(watchForTrouble(page, () => true));
        await page.goto(pathToFileURL(file).href);
        return new Dashboard(page.locator("html"));
      },
    });
  });
}

// What must work wherever the dashboard is shown, on the demo repository. The steps share a page and run in order.
import assert from "node:assert/strict";
import { createDemo, DEMO_MAGNET } from "../../scripts/demo/create.mjs";
import { reads } from "./dashboard.mjs";

const HOSTILE = 'Fix crash on </script><img src="x" onerror="alert(1)"> in a name';
const LINE =
  "billing/payments.py has been bug-fixed 5x in the last 6 months, last 2 weeks ago (bug magnet); mostly in settle.";
export const VIEWS = ["Overview", "Files", "Functions", "Fixes", "Risk", "Systems"];

/** The demo, with a subject that is markup, and a function of the magnet that changed without a fix. */
export function createToured(/** @type {string} */ folder) {
  return createDemo(folder)
    .commit(4, "Add a name to the error", { [DEMO_MAGNET]: [["class Payment:", "class Payment(object):"]] })
    .commit(3, HOSTILE, { "reports/overdue.sql": [["SELECT number", "SELECT DISTINCT number"]] });
}

/** @type {Record<string, (dashboard: import("./dashboard.mjs").Dashboard) => Promise<void>>} */
export const TOUR = {
  async "the first screen says where it breaks, and claims no trend from a few fixes"({ root }) {
    await reads(root.locator(".headline"), [
      "Above all in payments.py, overdue.sql and webhooks.py",
      "Too few fixes to tell",
    ]);
  },

  async "a folder zooms the map, and the breadcrumbs lead back"(dashboard) {
    await dashboard.tile("billing/:").click();
    await reads(dashboard.crumbs, ["billing", "billing"]);
    assert.equal(await dashboard.tile("reports/").count(), 0);
    assert.equal(await dashboard.tile(DEMO_MAGNET).getAttribute("aria-description"), LINE);
    await dashboard.crumbs.getByRole("link").click();
    await dashboard.tile("reports/:").waitFor();
  },

  async "the drawer shows the last fix's age while its history is collapsed"(dashboard) {
    await dashboard.tile(DEMO_MAGNET).click();
    await dashboard.drawer.getByText(LINE).waitFor();
    await dashboard.history.getByText("5 fixes · last 2 weeks ago").waitFor();
    assert.equal(await dashboard.history.getByRole("listitem").count(), 0);
    await dashboard.history.getByText("Bug history").click();
    assert.equal(await dashboard.history.getByRole("listitem").count(), 5);
    const link = dashboard.history.getByRole("link", { name: "#58" });
    assert.equal(await link.getAttribute("href"), "https://github.example.com/shop/billing/pull/58");
    assert.deepEqual(await dashboard.violations(), []);
  },

  async "a function's count leads to its own fixes"({ drawer, history }) {
    await reads(drawer.locator("tbody .symbol"), ["settle", "refund", "Payment"]);
    await drawer.getByLabel("Bug-fixed only").check();
    await reads(drawer.locator("tbody .symbol"), ["settle", "refund"]);
    await drawer.getByRole("link", { name: "1 fix in refund" }).click();
    await reads(history.locator(".subject"), ["Fix repeated refunds exceeding the payment (#47)"]);
    await drawer.getByRole("button", { name: "Close" }).click();
    await drawer.waitFor({ state: "hidden" });
  },

  async "files sort, search and filter"(dashboard) {
    const names = dashboard.cells(".name");
    await dashboard.show("Files");
    await reads(names, ["payments.py", "overdue.sql", "webhooks.py", "money.py"]);
    await dashboard.sortBy("File");
    await reads(names, ["money.py", "payments.py", "webhooks.py", "overdue.sql"]);
    await dashboard.sortBy("File");
    await dashboard.search.fill("BILLING .py");
    await reads(names, ["webhooks.py", "payments.py", "money.py"]);
    await dashboard.root.getByLabel("Magnets only").check();
    await reads(names, ["payments.py"]);
    await dashboard.search.fill("nothing");
    await dashboard.root.getByRole("link", { name: "Show all" }).click();
    await reads(dashboard.root.getByRole("status"), ["4 files"]);
  },

  async "the bug-fixed filter goes by function, not by file"(dashboard) {
    await dashboard.show("Functions");
    await dashboard.search.fill("payments.py");
    await reads(dashboard.cells(".symbol"), ["settle", "refund", "Payment"]);
    await dashboard.root.getByLabel("Bug-fixed only").check();
    await reads(dashboard.cells(".symbol"), ["settle", "refund"]);
  },

  async "a week's bar lists its fixes, and a subject that is markup stays text"(dashboard) {
    await dashboard.show("Overview");
    await dashboard.root.locator(".plot a").last().click();
    await reads(dashboard.root.getByRole("status"), ["1 of 10 fixes"]);
    assert.ok((await dashboard.cells(".subject").textContent())?.startsWith(HOSTILE));
    assert.equal(await dashboard.root.locator("img").count(), 0);
  },

  async "the keyboard alone zooms, opens a file, comes back and searches"(dashboard) {
    const { keyboard, focused } = dashboard;
    const label = () => focused.getAttribute("aria-description");
    await dashboard.show("Overview");
    for (let stops = 0; !(await label())?.startsWith("billing/:"); stops++) {
      assert.ok(stops < VIEWS.length + 1, "the map follows the tabs");
      await keyboard.press("Tab");
    }
    await keyboard.press("Enter");
    await reads(dashboard.crumbs, ["billing", "billing"]);
    const first = await label();
    await keyboard.press("ArrowRight");
    const second = await label();
    assert.notEqual(second, first);
    await keyboard.press("Enter");
    await dashboard.drawer.waitFor();
    await keyboard.press("Escape");
    await dashboard.drawer.waitFor({ state: "hidden" });
    assert.equal(await label(), second, "the focus returns to the tile");
    await keyboard.press("Escape");
    await reads(dashboard.crumbs, ["billing"]);
    await keyboard.type("/money");
    await reads(dashboard.cells(".name"), ["money.py"]);
  },

  async "every view is accessible, and never calls a file a magnet without its age"(dashboard) {
    const badges = [];
    for (const view of VIEWS) {
      await dashboard.show(view);
      assert.deepEqual(await dashboard.violations(), [], view);
      badges.push(...(await dashboard.magnets.allTextContents()));
      const mentions = (await dashboard.root.locator("main").innerText()).match(/bug magnet.*/g) ?? [];
      assert.ok(
        mentions.every((mention) => mention.startsWith("bug magnet · 2 weeks ago")),
        view,
      );
    }
    assert.deepEqual(badges, ["bug magnet · 2 weeks ago", "bug magnet · 2 weeks ago"]);
  },
};

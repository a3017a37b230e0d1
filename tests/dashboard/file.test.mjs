// The dashboard as a file in a browser.
import assert from "node:assert/strict";
import { before, it } from "node:test";
import { DEMO_MAGNET } from "../../scripts/demo/create.mjs";
import { Repository } from "../../scripts/lib/repository.mjs";
import { describeInBrowser } from "./browser.mjs";
import { reads } from "./dashboard.mjs";
import { createToured, TOUR, VIEWS } from "./tour.mjs";

describeInBrowser("the dashboard as a file", ({ sandbox, open }) => {
  const repo = createToured(sandbox.path("billing"));
  /** @type {import("./dashboard.mjs").Dashboard} */
  let dashboard;
  before(async () => (dashboard = await open(repo.root)));

  for (const [title, step] of Object.entries(TOUR)) it(title, () => step(dashboard));

  it("the address holds the view, so a link and Back restore it", async () => {
    const page = dashboard.root.page();
    await dashboard.show("Files");
    await dashboard.search.fill("pay");
    await dashboard.root.getByRole("link", { name: DEMO_MAGNET, exact: true }).click();
    assert.equal(new URL(page.url()).hash, `#files?q=pay&file=${DEMO_MAGNET}`);
    await page.reload();
    await dashboard.history.waitFor();
    await page.goBack();
    await dashboard.drawer.waitFor({ state: "hidden" });
    await reads(dashboard.cells(".name"), ["payments.py"]);
  });

  it("a link that makes no sense shows the first screen", async () => {
    const page = dashboard.root.page();
    await page.goto(page.url().replace(/#.*/, "#nowhere?zoom=gone&sort=%&fixes=length&file=gone.py"));
    await dashboard.drawer.getByText("gone.py is not among this page's files.").waitFor();
    await dashboard.keyboard.press("Escape");
    await dashboard.tile(DEMO_MAGNET).waitFor();
  });

  it("every view is accessible in the dark, and fits a phone", async () => {
    await dashboard.root.getByRole("button", { name: "light and dark" }).click();
    assert.equal(await dashboard.root.evaluate((root) => getComputedStyle(root).colorScheme), "dark");
    await dashboard.root.page().setViewportSize({ width: 360, height: 740 });
    for (const view of VIEWS) {
      await dashboard.show(view);
      assert.deepEqual(await dashboard.violations(), [], view);
      assert.equal(await dashboard.root.evaluate((root) => root.scrollWidth - root.clientWidth), 0, view);
    }
  });

  it("odd paths stay text, and their drawers open", async () => {
    const files = ["__proto__/a&b=c #?.py", "<img src=x>/\u202egnp.py"];
    const version = (number) => Object.fromEntries(files.map((file) => [file, `RATE = ${number}\n`]));
    const odd = new Repository(sandbox.path("odd")).commit(9, "Add", version(0)).commit(2, "fix: rate", version(1));
    const { root, drawer, keyboard } = await open(odd.root);
    const links = root.locator(".leading .path");
    await reads(links, ["<img src=x>/\ufffdgnp.py", files[0]]);
    for (const link of await links.all()) {
      await link.click();
      await drawer.getByText("has been bug-fixed 1x").waitFor();
      await keyboard.press("Escape");
    }
  });

  it("with nothing to show it says why, and what would help", async () => {
    const quiet = new Repository(sandbox.path("quiet"));
    const says = async (sentence, ...flags) => {
      const empty = await open(quiet.root, ...flags);
      assert.match(await empty.root.locator("main").innerText(), sentence);
      assert.deepEqual(await empty.violations(), []);
    };
    await says(/no commits yet/);
    quiet.commit(300, "Add taxes", { "tax.py": "RATE = 19\n" });
    await says(/older than the window of 6 months; use --as-of tip/);
    await says(/No counted fix in this repository[^]*fixlens explain/, "--as-of", "tip");
  });

  it("a shallow clone says that fixes may be missing", async () => {
    repo.git(["clone", "--quiet", "--depth", "5", `file://${repo.root}`, sandbox.path("shallow")]);
    const { root } = await open(sandbox.path("shallow"));
    assert.match(await root.locator("main").innerText(), /^This clone is shallow[^]*This clone cannot tell/);
  });
});

// What a reader who has not seen the manual meets: explanations, searches, links, and their place on the page.
import assert from "node:assert/strict";
import { before, it } from "node:test";
import { Repository } from "../../scripts/lib/repository.mjs";
import { eventually } from "../support/eventually.mjs";
import { describeInBrowser } from "./browser.mjs";
import { reads } from "./dashboard.mjs";

const CART = "shop/cart.rs";
const PLATFORMS = ["linux", "macos", "windows"];
const platformFile = (name) => `libraries/networking/implementation/${name}/src/main/native/socket.py`;
const range = (length) => Array.from({ length }, (_, at) => at);

const method = (name, value) => `    fn ${name}(&self) -> u32 {\n        ${value}\n    }\n`;
const CART_CODE = `impl Cart {\n${method("add", "100")}${method("remove", "200")}}\n`;
const BRANCHY = `def route(x):\n${range(12)
  .map((at) => `    if x == ${at}:\n        return ${at}\n`)
  .join("")}`;
const helpers = (value) => range(150).map((at) => `def helper_${at}():\n    return ${at} + ${value}\n`);

/** Its fixes are made at all hours of the day. */
function createShop(folder) {
  const sockets = (value) => Object.fromEntries(PLATFORMS.map((name) => [platformFile(name), `PORT = ${value}\n`]));
  return new Repository(folder)
    .commit(300, "Add the shop", {
      ...sockets(0),
      ...Object.fromEntries(range(3).map((at) => [`shop/tiny_${at}.py`, `N = ${at}\n`])),
      [CART]: CART_CODE + "// Notes.\n".repeat(200),
      "shop/router.py": BRANCHY,
      "shop/rates.sql": "SELECT 1;\n".repeat(20_000),
      "shop/helpers.py": helpers(0).join(""),
      "shop/checkout.rs": `fn checkout() {}\n${"// Notes.\n".repeat(200)}`,
      ".fixlens.toml": "[risk]\nchurn_changes = 4\n",
    })
    .commit(40, "feat: count from one", { "shop/helpers.py": helpers(1).join("") })
    .commit(20.99, "fix: wrong port", sockets(1))
    .commit(13.99, "fix: wrong number", { "shop/tiny_1.py": "N = 7\n" })
    .commit(6.99, "fix: wrong sum\n\nCoupons were subtracted twice because the basket kept them.", {
      [CART]: [["100", "101"]],
      "shop/checkout.rs": [["fn checkout() {}", "fn checkout() {}\n#[test]\nfn sums() { add(); }"]],
    });
}

describeInBrowser("the dashboard, to a new reader", ({ sandbox, open }) => {
  const repo = createShop(sandbox.path("shop"));
  /** @type {import("./dashboard.mjs").Dashboard} */
  let dashboard;
  before(async () => (dashboard = await open(repo.root)));

  it("long paths with one file name show where they differ", async () => {
    const links = dashboard.root.locator(".leading .path", { hasText: "socket.py" });
    await reads(
      links,
      PLATFORMS.map((name) => `…/${name}/…/socket.py`),
    );
  });

  it("the tile of small files lists just those", async () => {
    await dashboard.tile("3 small files in shop/").click();
    await reads(dashboard.drawer.locator("tbody .name"), ["tiny_1.py", "tiny_0.py", "tiny_2.py"]);
    assert.deepEqual(await dashboard.violations(), []);
    await dashboard.keyboard.press("Escape");
    await dashboard.drawer.waitFor({ state: "hidden" });
  });

  it("a function is found however its name is spelled", async () => {
    await dashboard.show("Functions");
    for (const spelling of ["Cart::add", "Cart.add", "cart#add", "add()", "Cart::add()", "shop::cart::add"]) {
      await dashboard.search.fill("nothing");
      await dashboard.search.fill(spelling);
      await reads(dashboard.cells(".symbol"), ["Cart::add"]);
    }
  });

  it("a search in any list finds a fix by the words of its message", async () => {
    await dashboard.show("Files");
    await dashboard.search.fill("coupons twice");
    await dashboard.root.getByRole("link", { name: "1 fix", exact: true }).click();
    await reads(dashboard.cells(".why"), ["Coupons were subtracted twice because the basket kept them."]);
  });

  it("a test in another source file is a test", async () => {
    await dashboard.show("Fixes");
    await dashboard.root.getByLabel("Came without a test").check();
    await reads(dashboard.root.getByRole("status"), ["2 of 3 fixes"]);
    assert.equal(await dashboard.cells(".subject").getByText("wrong sum").count(), 0);
  });

  it("a week's bar lists as many fixes as it says, all dated within it", async () => {
    await dashboard.show("Fixes");
    const bars = await dashboard.root.locator('.plot a:not([aria-label*=": 0 fixes"])').all();
    assert.ok(bars.length > 1);
    for (const bar of bars) {
      await bar.click();
      const from = Date.parse(new URL(dashboard.root.page().url()).hash.split("period=")[1] ?? "");
      const dates = await dashboard.cells(".column-date").allTextContents();
      assert.match((await bar.getAttribute("aria-label")) ?? "", new RegExp(`: ${dates.length} fix`));
      for (const date of dates) assert.ok(range(7).includes((Date.parse(date) - from) / 86_400_000), date);
    }
  });

  it("Risk and Systems define their words by the repository's config", async () => {
    await dashboard.show("Risk");
    await dashboard.root.getByText("It had at least 4 changes, of any kind.").waitFor();
    await dashboard.show("Systems");
    await dashboard.root.getByText("35% or more of its changes").waitFor();
    await dashboard.root.getByText("more fixes than about 90% of the systems").waitFor();
  });

  it("a risky function without fixes opens the reasons for its rank", async () => {
    await dashboard.show("Risk");
    await dashboard.search.fill("router");
    await dashboard.cells(".symbol").click();
    await dashboard.drawer.getByText("estimated complexity 13").waitFor();
    await dashboard.drawer.getByText("route had no counted fix in the last 6 months.").waitFor();
    assert.deepEqual(await dashboard.violations(), []);
    await dashboard.keyboard.press("Escape");
  });

  it("Back and a reload keep the rows, the scroll position and the theme", async () => {
    const page = dashboard.root.page();
    const isAtPlace = () => eventually(async () => assert.equal(await page.evaluate(() => scrollY), 6000));
    await dashboard.root.getByRole("button", { name: "light and dark" }).click();
    await dashboard.show("Functions");
    await dashboard.root.getByRole("button", { name: "Show more" }).click();
    await page.evaluate(() => scrollTo(0, 6000));
    // A click would scroll to the tab first.
    await dashboard.root.getByRole("navigation").getByRole("link", { name: "Files" }).dispatchEvent("click");
    assert.equal(await page.evaluate(() => scrollY), 0);
    await page.goBack();
    await isAtPlace();
    await page.reload();
    await isAtPlace();
    assert.equal(await dashboard.root.evaluate((root) => getComputedStyle(root).colorScheme), "dark");
  });

  it("a link to a function opens that function in a later report, or says that it cannot", async () => {
    await dashboard.show("Functions");
    const link = await dashboard.root.getByRole("link", { name: "1 fix in Cart::add" }).getAttribute("href");
    repo.commit(2, "fix: wrong rest", { [CART]: [["200", "201"]] });
    repo.commit(1, "fix: negative rest", { [CART]: [["201", "202"]] });
    const later = await open(repo.root);
    const page = later.root.page();
    const visit = (hash) => page.goto(page.url().replace(/#.*/, "") + hash);

    await visit(link);
    await reads(later.history.locator(".subject"), ["fix: wrong sum"]);
    await visit(`#functions?file=${CART}&fn=Cart::remove@0123abcd`);
    await reads(later.history.locator(".subject"), ["fix: negative rest", "fix: wrong rest"]);
    await visit(`#functions?file=${CART}&fn=Cart.clear`);
    await later.drawer.getByText("Cart.clear is not in this report.").waitFor();
    await visit(`#functions?file=${CART}&fixes=0`);
    await later.drawer.getByText("This link is from an older report").waitFor();
    assert.equal(await later.history.getByRole("listitem").count(), 3);
  });
});

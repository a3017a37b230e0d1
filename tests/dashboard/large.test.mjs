// A generated repository of 50,000 files, with more fixed files than a page can list.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { run } from "../../scripts/lib/process.mjs";
import { Repository } from "../../scripts/lib/repository.mjs";
import { describeInBrowser } from "./browser.mjs";
import { reads } from "./dashboard.mjs";

const [FILES, FIXES, FILES_PER_FIX] = [50_000, 800, 20];

const pathOf = (number) =>
  `services/team-${Math.floor(Math.sqrt(number) / 8)}/src/main/resources/module-${number >> 6}/query-${number}.sql`;

/** @returns {string} a commit as `git fast-import` reads it */
function commit(daysAgo, message, numbers) {
  const data = (text) => `data ${text.length}\n${text}\n`;
  const time = Math.floor(Date.now() / 1000 - daysAgo * 86_400);
  const text = (number) => `SELECT ${time};\n${"--\n".repeat((number * 7919) % 97)}`;
  const files = numbers.map((number) => `M 100644 inline ${pathOf(number)}\n${data(text(number))}`);
  return `commit refs/heads/main\ncommitter demo <demo@example.com> ${time} +0000\n${data(message)}${files.join("")}`;
}

function createLarge(folder) {
  const range = (length) => Array.from({ length }, (_, at) => at);
  // Each fix has files of its own, and one of forty that keep breaking.
  const fixed = (fix) => [(fix % 40) * 1201, ...range(FILES_PER_FIX - 1).map((at) => fix * 61 + at + 1)];
  const fixes = range(FIXES).map((fix) => commit(170 * (1 - fix / FIXES), `fix: wrong rows ${fix}`, fixed(fix)));
  const input = [commit(400, "Add the services", range(FILES)), ...fixes].join("");
  run("git", ["fast-import", "--quiet"], { cwd: new Repository(folder).root, input, stdio: "pipe" });
  return folder;
}

describeInBrowser("the dashboard of a large repository", ({ sandbox, open }) => {
  it("stays under 10 MB, and draws a bounded number of elements whatever is asked", async (test) => {
    const dashboard = await open(createLarge(sandbox.path("large")));
    const page = dashboard.root.page();
    const { size } = statSync(fileURLToPath(page.url()));
    assert.ok(size < 10e6, `${size} bytes`);
    await dashboard.root.getByText(/of 50,?000 files/).waitFor();
    await dashboard.root.getByText("To keep this page small").waitFor();

    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    const busySeconds = async () =>
      (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0;
    const steps = {
      load: () => page.reload(),
      zoom: () => dashboard.tile("services/team-27/").first().click(),
      drawer: () => dashboard.root.locator(".leading .count").first().click(),
      close: () => dashboard.keyboard.press("Escape"),
      files: () => dashboard.show("Files"),
      sort: () => dashboard.sortBy("File"),
      search: () => dashboard.search.fill("query-1201.sql"),
    };
    const costs = [];
    for (const [name, step] of Object.entries(steps)) {
      const before = await busySeconds();
      await step();
      const elements = await page.evaluate(() => document.querySelectorAll("*").length);
      costs.push(`${name} ${Math.round(1000 * ((await busySeconds()) - before))} ms`);
      assert.ok(elements < 6000, `${elements} elements after ${name}`);
    }
    await reads(dashboard.cells(".count"), ["20"]);
    test.diagnostic(`${(size / 1e6).toFixed(1)} MB; CPU time of the page: ${costs.join(", ")}`);
  });
});

// One VS Code window, as a user sees and drives it. The workbench's selectors live here.
import { eventually } from "../support/eventually.mjs";

/** VS Code draws spaces as no-break spaces. */
const tidy = (/** @type {string} */ text) => text.replace(/\s+/g, " ").trim();

/** VS Code stores which editors are open every five seconds. */
const STATE_SAVE_INTERVAL_MS = 6000;

export class Workbench {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.status = page.locator('[id="fixlens.fixlens.status"]');
    this.magnets = page.locator(".pane", { has: page.locator('.pane-header[aria-label^="Bug Magnets"]') });
    this.notifications = page.locator(".notification-list-item-message");
    this.activeTab = page.locator(".editor-group-container.active .tab.active");
    this.hints = page.locator(".squiggly-hint");
    this.warnings = page.locator(".squiggly-warning");
    this.lenses = page.locator(".codelens-decoration a:visible");
    this.picks = page.locator(".quick-input-list .monaco-list-row:visible");
    this.webview = page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame");
  }

  /**
   * The text of each match, from the top of the window down.
   * @param {import("playwright-core").Locator} locator
   */
  async texts(locator) {
    const found = await locator.evaluateAll((elements) =>
      elements.map((element) => ({
        top: element.getBoundingClientRect().top,
        text: /** @type {HTMLElement} */ (element).innerText,
      })),
    );
    return found.sort((a, b) => a.top - b.top).map(({ text }) => tidy(text));
  }

  /** @param {import("playwright-core").Locator} locator */
  async text(locator) {
    return (await this.texts(locator)).join("\n");
  }

  /** The lines on screen; `within` picks one side of a diff. */
  code(within = ".editor-instance") {
    return this.text(this.page.locator(`${within} .view-line`));
  }

  /** @param {string} text */
  line(text) {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  /**
   * @param {import("playwright-core").Locator} target
   * @returns {Promise<[number, number]>}
   */
  async pointIn(target) {
    const box = await target.boundingBox();
    if (!box) throw new Error("the target is not on screen");
    return [box.x + Math.min(box.width / 2, 12), box.y + box.height / 2];
  }

  /**
   * The editor reuses elements, so the last on screen need not be the last in the document.
   * @param {import("playwright-core").Locator} locator
   */
  async lowest(locator) {
    const tops = await locator.evaluateAll((elements) =>
      elements.map((element) => element.getBoundingClientRect().top),
    );
    return locator.nth(tops.indexOf(Math.max(...tops)));
  }

  /**
   * Rests the mouse on something and returns the popup's text.
   * @param {import("playwright-core").Locator} target
   */
  hover(target) {
    return eventually(async () => {
      await this.page.mouse.move(700, 5);
      await this.page.mouse.move(...(await this.pointIn(target)), { steps: 3 });
      const popup = this.page.locator(".monaco-hover:not(.hidden):visible").first();
      await popup.waitFor({ timeout: 4000 });
      await this.page.waitForTimeout(300);
      const text = await this.text(popup);
      if (text.includes("Loading...")) throw new Error("the popup is still loading");
      return text;
    });
  }

  /** @param {string} title */
  async command(title) {
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, { timeout: 3000 });
      await this.picks.filter({ hasText: title }).first().click({ timeout: 3000 });
    });
  }

  /** @param {string} text */
  async pick(text) {
    // At its left end: the tooltip of the row above may cover the middle.
    await this.picks
      .filter({ hasText: text })
      .first()
      .click({ position: { x: 12, y: 10 } });
  }

  /**
   * @param {number} line from 1
   * @param {number} [column] from 1
   */
  async goTo(line, column) {
    await this.page.keyboard.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(column ? `:${line}:${column}` : `:${line}`);
    await this.picks.filter({ hasText: `line ${line}` }).waitFor();
    await this.page.keyboard.press("Enter");
  }

  /**
   * Opens the light bulb's menu at the cursor, and returns one of its entries.
   * @param {string} title
   */
  async quickFix(title) {
    await this.page.keyboard.press("Control+.");
    const entry = this.page.locator(".action-widget .monaco-list-row.action", { hasText: title });
    await entry.waitFor();
    return entry;
  }

  /**
   * Types at the end of some text of a file's line.
   * @param {import("../../scripts/lib/repository.mjs").Repository} repo
   * @param {{ file: string, behind: string, text: string }} edit
   */
  async typeBehind(repo, { file, behind, text }) {
    const line = repo.lineOf(file, behind);
    const column = (repo.read(file).split("\n")[line - 1] ?? "").indexOf(behind) + behind.length + 1;
    await this.goTo(line, column);
    await this.page.keyboard.type(text);
  }

  cursor() {
    return this.text(this.page.locator('[id="status.editor.selection"]'));
  }

  /** @param {string} name */
  explorerItem(name) {
    return this.page.locator(".explorer-folders-view .monaco-icon-label", { hasText: name });
  }

  /** @param {string} name of a file in the Explorer */
  badge(name) {
    return this.explorerItem(name).evaluate((label) => getComputedStyle(label, "::after").content.replaceAll('"', ""));
  }

  /** Opens the Bug Magnets view as a click on the status bar item does. */
  async showMagnets() {
    await this.status.click();
    await this.magnets.locator(".pane-body").waitFor();
  }

  /**
   * Drags the edges of the Bug Magnets view, which starts with room for five rows.
   * @param {{ top: number, right: number }} edges
   */
  async resizeMagnets({ top, right }) {
    const box = await this.magnets.boundingBox();
    if (!box) throw new Error("the view is hidden");
    const drags = [
      [box.x + 100, box.y, box.x + 100, top],
      [box.x + box.width, 200, right, 200],
    ];
    for (const [fromX, fromY, toX, toY] of drags) {
      await this.page.mouse.move(fromX, fromY);
      await this.page.mouse.down();
      await this.page.mouse.move(toX, toY, { steps: 3 });
      await this.page.mouse.up();
    }
  }

  rows() {
    return this.texts(this.magnets.getByRole("treeitem"));
  }

  /** @param {string} text */
  row(text) {
    return this.magnets.getByRole("treeitem").filter({ hasText: text }).first();
  }

  /** @param {string} text */
  async unfold(text) {
    await this.row(text).locator(".monaco-tl-twistie").click();
  }

  /**
   * @param {import("playwright-core").Locator} target
   * @param {string} item
   */
  async contextMenu(target, item) {
    await target.click({ button: "right" });
    // A menu ignores clicks in its first moments, but not keys.
    await this.page.getByRole("menuitem", { name: item }).hover();
    await this.page.keyboard.press("Enter");
  }

  async dialog() {
    const dialog = this.page.locator(".monaco-dialog-box");
    await dialog.waitFor();
    return dialog;
  }

  /** @param {string} file */
  async openFromDashboard(file) {
    await this.webview.getByText(file).first().click();
  }

  /** @param {() => unknown} meanwhile runs while the window is gone */
  async reload(meanwhile) {
    const address = this.page.url().replace(/&payload=.*/, "");
    // A browser gives VS Code no time to store its state on leaving, so it must have done so before.
    await this.page.waitForTimeout(STATE_SAVE_INTERVAL_MS);
    await this.page.goto("about:blank");
    meanwhile();
    await this.page.goto(address);
  }

  close() {
    return this.page.context().close();
  }
}

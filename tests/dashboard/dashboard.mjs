// The dashboard as a user sees and drives it, in a browser tab or in a webview. Its selectors live here.
import assert from "node:assert/strict";
import axe from "axe-core";
import { eventually } from "../support/eventually.mjs";

export class Dashboard {
  /** @param {import("playwright-core").Locator} root the page's `html` element */
  constructor(root) {
    this.root = root;
    this.keyboard = root.page().keyboard;
    this.search = root.getByRole("searchbox");
    this.drawer = root.getByRole("dialog");
    this.history = this.drawer.locator(".history");
    this.crumbs = root.locator(".crumbs li");
    this.focused = root.locator(":focus");
    this.magnets = root.locator(".magnet");
  }

  /** @param {string} name */
  show(name) {
    return this.root.getByRole("navigation").getByRole("link", { name }).click();
  }

  /** @param {string} start of its description, which begins with its path */
  tile(start) {
    return this.root.locator(`.map a[aria-description^=${JSON.stringify(start)}]`);
  }

  /** @param {string} column */
  sortBy(column) {
    return this.root.getByRole("button", { name: column, exact: true }).click();
  }

  /** @param {string} selector of a part of each row of the list */
  cells(selector) {
    return this.root.locator(`main tbody ${selector}`);
  }

  /** What axe-core finds, of any severity. */
  async violations() {
    const frame = await (await this.root.elementHandle())?.ownerFrame();
    await frame?.evaluate(axe.source);
    const found = await this.root.evaluate(() => /** @type {typeof axe} */ (Reflect.get(window, "axe")).run());
    return found.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  }
}

/**
 * @param {import("playwright-core").Locator} locator
 * @param {string[]} expected the text of each match
 */
export function reads(locator, expected) {
  return eventually(async () => assert.deepEqual(await locator.allTextContents(), expected));
}

/**
 * Collects what the dashboard must never cause: errors, and requests to anywhere else.
 * @param {import("playwright-core").Page} page
 * @param {(url: string) => boolean} isOwn whether a document or script at this address is the dashboard's
 */
export function watchForTrouble(page, isOwn) {
  /** @type {string[]} */
  const trouble = [];
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type()) && isOwn(message.location().url)) trouble.push(message.text());
  });
  page.on("pageerror", (error) => isOwn(error.stack ?? "") && trouble.push(error.message));
  page.on("request", (request) => {
    if (!request.isNavigationRequest() && !request.serviceWorker() && isOwn(request.frame().url()))
      trouble.push(`request for ${request.url()}`);
  });
  return trouble;
}

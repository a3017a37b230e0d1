// The set-up that the VS Code test files share: one code-server for the file, and a window for each group of tests.
import { cpSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { dist } from "../../scripts/lib/process.mjs";
import { chromiumPath } from "../support/chromium.mjs";
import { needs, onPath } from "../support/programs.mjs";
import { Sandbox } from "../support/sandbox.mjs";
import { CodeServer } from "./code-server.mjs";

/**
 * @typedef {object} Suite
 * @property {Sandbox} sandbox
 * @property {CodeServer} editor
 * @property {CodeServer["open"]} open closes the window before, and opens another
 * @property {(name: string, body: (window: import("./workbench.mjs").Workbench) => unknown) => void} test
 */

/**
 * @param {string} name
 * @param {{ trusted: boolean }} options
 * @param {(suite: Suite) => void} define
 */
export function describeVsCode(name, options, define) {
  describe(name, needs({ ...onPath("code-server"), chromium: chromiumPath }), () => {
    const sandbox = new Sandbox();
    const editor = new CodeServer(sandbox);
    /** @type {import("./workbench.mjs").Workbench} */
    let window;
    before(() => editor.start(options));
    after(async () => {
      await editor.stop();
      sandbox.remove();
    });
    define({
      sandbox,
      editor,
      async open(target, options) {
        await window?.close();
        return (window = await editor.open(target, options));
      },
      test(title, body) {
        it(title, async () => {
          try {
            await body(window);
          } catch (error) {
            await window?.page.screenshot({ path: path.join(dist, "failures", `${title.replace(/\W+/g, "-")}.png`) });
            cpSync(sandbox.path("data/logs"), path.join(dist, "failures", "logs"), { recursive: true });
            throw error;
          }
        });
      },
    });
  });
}

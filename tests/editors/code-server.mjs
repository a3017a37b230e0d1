// Runs code-server with the packaged extension in a clean profile.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { freePort, run, which, withPath } from "../../scripts/lib/process.mjs";
import { packageExtension } from "../../packaging/vsix.mjs";
import { launchChromium } from "../support/chromium.mjs";
import { eventually, PATIENCE_MS } from "../support/eventually.mjs";
import { Workbench } from "./workbench.mjs";

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "window.commandCenter": false,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
  "security.workspace.trust.startupPrompt": "never",
};

export class CodeServer {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #process;
  /** @type {import("playwright-core").Browser | undefined} */
  #browser;
  #address = "";
  /** @type {Record<string, unknown>} */
  #settings = {};

  /** @param {import("../support/sandbox.mjs").Sandbox} sandbox */
  constructor(sandbox) {
    this.sandbox = sandbox;
  }

  /** Workspace trust stays on and is never granted, unless `trusted`: fixlens must work in Restricted Mode. */
  async start({ trusted = false } = {}) {
    const program = which("code-server") ?? "code-server";
    const vsix = await packageExtension(this.sandbox.binary, this.sandbox.root);
    // code-server needs the Node that it was installed with, and its launcher splits paths at spaces.
    const env = withPath(path.dirname(program), { ...this.sandbox.env, EXTENSIONS_GALLERY: "{}" });
    const options = { cwd: this.sandbox.root, env };
    const profile = ["--user-data-dir", "data", "--extensions-dir", "extensions"];
    run(program, [...profile, "--install-extension", path.basename(vsix)], { ...options, stdio: "pipe" });

    this.#address = `127.0.0.1:${await freePort()}`;
    const flags = ["--bind-addr", this.#address, "--auth", "none", "--disable-proxy", "--disable-telemetry"];
    flags.push("--disable-update-check", ...(trusted ? ["--disable-workspace-trust"] : []));
    // A process group of its own: the launcher does not pass signals on to its children.
    this.#process = spawn(program, [...profile, ...flags], { ...options, detached: true, stdio: "ignore" });
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => this.stop().finally(() => process.exit(1)));
    this.#browser = await launchChromium();
    await eventually(() => fetch(`http://${this.#address}/healthz`));
  }

  /**
   * Opens a window with no memory of earlier ones.
   * @param {string} target a folder, a .code-workspace file, or empty for neither
   * @param {{ file?: string, settings?: object, view?: import("playwright-core").BrowserContextOptions }} [options]
   */
  async open(target, { file, settings = {}, view = {} } = {}) {
    if (!this.#browser) throw new Error("code-server has not been started");
    this.#settings = QUIET;
    this.configure(settings);
    const context = await this.#browser.newContext({ viewport: { width: 1400, height: 900 }, ...view });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const query = new URLSearchParams({ [target.endsWith(".code-workspace") ? "workspace" : "folder"]: target });
    if (!target) query.set("ew", "true");
    if (file)
      query.set("payload", JSON.stringify([["openFile", `vscode-remote://${this.#address}${encodeURI(file)}`]]));
    await page.goto(`http://${this.#address}/?${query}`);
    return new Workbench(page);
  }

  /**
   * Changes settings under an open window.
   * @param {object} settings
   */
  configure(settings) {
    this.#settings = { ...this.#settings, ...settings };
    // An open window notices changes to the remote machine's settings, but not to the user's.
    for (const scope of ["User", "Machine"]) {
      const own = Object.entries(this.#settings).filter(
        ([key]) => key.startsWith("fixlens.") === (scope === "Machine"),
      );
      writeFileSync(
        path.join(this.sandbox.folder(`data/${scope}`), "settings.json"),
        JSON.stringify(Object.fromEntries(own)),
      );
    }
  }

  async stop() {
    const child = this.#process;
    this.#process = undefined;
    if (child?.pid && child.exitCode === null) {
      process.kill(-child.pid, "SIGKILL");
      await once(child, "exit");
    }
    await this.#browser?.close();
  }
}

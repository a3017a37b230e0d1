// A temporary folder and an environment that keep a test away from the user's settings and caches.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { withPath } from "../../scripts/lib/process.mjs";
import { serverBinary } from "../../scripts/lib/server.mjs";

export class Sandbox {
  binary = serverBinary("test");
  root = realpathSync(mkdtempSync(path.join(tmpdir(), "fixlens-")));
  /** @type {NodeJS.ProcessEnv} */
  env = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^(FIXLENS|GIT|VSCODE|XDG)_|^TMUX/.test(name)),
    ),
    HOME: this.folder("home"),
    XDG_CONFIG_HOME: this.folder("config"),
    FIXLENS_CACHE_DIR: this.folder("cache"),
    LANG: "C.UTF-8",
  };

  /** @param {string} name */
  path(name) {
    return path.join(this.root, name);
  }

  /** @param {string} name */
  folder(name) {
    mkdirSync(this.path(name), { recursive: true });
    return this.path(name);
  }

  /** Puts `fixlens` on PATH, as installing it would. */
  install() {
    symlinkSync(this.binary, path.join(this.folder("bin"), "fixlens"));
    this.env = withPath(this.path("bin"), this.env);
  }

  /** Throws if fixlens panicked here, even if it caught the panic and went on. */
  remove() {
    const panics = panicsIn(this.root);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
    if (panics.length > 0) throw new Error(`fixlens panicked:\n${panics.join("\n")}`);
  }
}

/**
 * The panics that fixlens recorded in a cache, and those that it printed into an editor's log.
 * @param {string} folder
 * @returns {string[]}
 */
function panicsIn(folder) {
  const panics = [];
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) {
      panics.push(...panicsIn(file));
    } else if (entry.name.startsWith("fixlens-panics-")) {
      panics.push(readFileSync(file, "utf8"));
    } else if (entry.isFile() && entry.name.endsWith(".log")) {
      const lines = readFileSync(file, "utf8").split("\n");
      panics.push(...lines.filter((line) => line.includes("panicked at")));
    }
  }
  return panics;
}

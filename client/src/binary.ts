// Finds the fixlens program and checks that it runs.
import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import * as path from "node:path";
import { promisify } from "node:util";

export interface Binary {
  path: string;
  version: string;
}

export interface Search {
  /** The `fixlens.server.path` setting. */
  configured: string;
  bundledFolder: string;
  home: string;
  searchPath: string;
}

const REMEDY = "Correct the setting fixlens.server.path, or clear it to use the bundled server.";

/** Never resolves against the working folder: a repository must not be able to supply the program. */
export function locate(search: Search): string {
  const configured = search.configured.trim().replace(/^~(?=[/\\])/, () => search.home);
  const folders = search.searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  if (configured === "") {
    const found = findIn([search.bundledFolder, ...folders], "fixlens");
    if (found) return found;
    throw new Error("This copy of the extension has no server. Reinstall it, or set fixlens.server.path.");
  }
  if (path.isAbsolute(configured)) {
    const found = findIn([path.dirname(configured)], path.basename(configured));
    if (found) return found;
    throw new Error(`There is no program at ${configured}. ${REMEDY}`);
  }
  if (path.basename(configured) !== configured) throw new Error(`${configured} is a relative path. ${REMEDY}`);
  const found = findIn(folders, configured);
  if (found) return found;
  throw new Error(`${configured} is not on PATH. ${REMEDY}`);
}

function findIn(folders: string[], name: string): string | undefined {
  const file = process.platform === "win32" && path.extname(name) === "" ? `${name}.exe` : name;
  return folders.map((folder) => path.join(folder, file)).find(isFile);
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Asks for the version first, so that a wrong platform or a wrong program is named as such and not as a crash. */
export async function probe(program: string): Promise<Binary> {
  const remedy = "Install the extension built for this platform, or set fixlens.server.path to a working fixlens.";
  let output: string;
  try {
    output = (await promisify(execFile)(program, ["--version"], { timeout: 30_000 })).stdout;
  } catch (error) {
    const { stderr, code, signal } = error as { stderr?: string; code?: string | number; signal?: string };
    const said = stderr?.trim().split("\n")[0] ?? "";
    const cause = said === "" ? String(code ?? signal) : said;
    throw new Error(`${program} does not run (${cause}). ${remedy}`, { cause: error });
  }
  const version = /^fixlens (\S+)/.exec(output)?.[1];
  if (version === undefined) throw new Error(`${program} is not fixlens. ${REMEDY}`);
  return { path: program, version };
}

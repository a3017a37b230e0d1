// `npm start [-- REPO]`: builds everything and opens REPO, or a demo repository, in an editor profile of its own.
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createDemo, DEMO_MAGNET, DEMO_OLD_FIX } from "./demo/create.mjs";
import { installDependencies } from "./lib/dependencies.mjs";
import { dist, freePort, main, run, which, withPath } from "./lib/process.mjs";
import { serverBinary } from "./lib/server.mjs";

/** @typedef {{ folder: string, file?: string, isDemo?: boolean }} Target */

// Relative to dist/: some code-server launchers split an argument at a space in the checkout's path.
const PROFILE = ["--user-data-dir", "profile/data", "--extensions-dir", "profile/extensions"];

const UNDO_TIP = `
To bring an old bug back, change \`>\` to \`>=\` in the last line of ${DEMO_OLD_FIX.file}.`;
const EDITOR_TIP = `${UNDO_TIP}\nA Warning names the fix that you undid, and its light bulb restores it.`;

await main(async () => {
  const target = chooseTarget(process.argv.slice(2));
  const binary = serverBinary("release");
  const editor = which("code", "codium", "code-server");
  if (!editor) return printHistory(binary, target);

  installDependencies();
  const { packageExtension } = await import("../packaging/vsix.mjs");
  const install = ["--install-extension", path.basename(await packageExtension(binary)), "--force"];
  seedProfile();
  if (path.parse(editor).name === "code-server") return serve(editor, install, target);
  run(editor, [...PROFILE, ...install], { cwd: dist });
  if (target.isDemo) console.log(EDITOR_TIP);
  run(editor, [...PROFILE, "--new-window", target.folder, ...(target.file ? [target.file] : [])], { cwd: dist });
});

/**
 * @param {string[]} args
 * @returns {Target}
 */
function chooseTarget(args) {
  if (args.length > 1 || args[0]?.startsWith("-")) throw new Error("Usage: npm start [-- REPO]");
  if (args.length === 1) {
    // npm runs scripts in the project's root; INIT_CWD is where the user typed the command.
    const folder = path.resolve(process.env.INIT_CWD ?? ".", args[0]);
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
    return { folder };
  }
  const folder = path.join(dist, "demo", "billing");
  if (!existsSync(folder)) createDemo(folder);
  console.log(`The demo repository is ${folder}. Delete it to get a fresh one.`);
  return { folder, file: path.join(folder, DEMO_MAGNET), isDemo: true };
}

function seedProfile() {
  const settings = path.join(dist, "profile/data/User/settings.json");
  if (existsSync(settings)) return;
  mkdirSync(path.dirname(settings), { recursive: true });
  const quiet = { "workbench.startupEditor": "none", "workbench.secondarySideBar.defaultVisibility": "hidden" };
  writeFileSync(settings, JSON.stringify(quiet, null, 2));
}

/**
 * @param {string} editor
 * @param {string[]} install
 * @param {Target} target
 */
async function serve(editor, install, { folder, file, isDemo }) {
  // code-server needs the Node that it was installed with.
  const options = { cwd: dist, env: withPath(path.dirname(editor), process.env) };
  const profile = [...PROFILE, "--config", "profile/code-server.yaml"];
  run(editor, [...profile, ...install], options);
  const address = `127.0.0.1:${await freePort()}`;
  const query = new URLSearchParams({ folder });
  if (file) query.set("payload", JSON.stringify([["openFile", `vscode-remote://${address}${encodeURI(file)}`]]));
  if (isDemo) console.log(EDITOR_TIP);
  console.log(`\nOpen http://${address}/?${query}`);
  console.log(`The password is in ${path.join(dist, "profile/code-server.yaml")}. Ctrl+C stops the editor.\n`);
  run(editor, [...profile, "--bind-addr", address, "--disable-telemetry", "--disable-update-check"], options);
}

/**
 * @param {string} binary
 * @param {Target} target
 */
function printHistory(binary, { folder, isDemo }) {
  console.log("None of code, codium and code-server is on PATH, so here is the fix history in the terminal.\n");
  run(binary, ["top"], { cwd: folder });
  const top = run(binary, ["top", "--json", "--limit", "1"], { cwd: folder, stdio: "pipe" });
  const [first] = JSON.parse(top).files;
  if (first) {
    // Paths in the output are relative to the repository's root, which may lie above the folder.
    const root = run("git", ["rev-parse", "--show-toplevel"], { cwd: folder, stdio: "pipe" }).trim();
    console.log();
    run(binary, ["show", path.join(root, first.path)], { cwd: root });
  }
  if (isDemo) console.log(`${UNDO_TIP}\nThen run: "${binary}" -C "${folder}" change --fail-on undo`);
  console.log(`\nMore: ${binary} --help`);
}

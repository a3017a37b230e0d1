// `npm test [-- SUITE...]`: runs every test, or those of the named suites.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { installDependencies } from "./lib/dependencies.mjs";
import { dist, main, projectRoot, run } from "./lib/process.mjs";
import { cargo, serverBinary } from "./lib/server.mjs";

/** @type {Record<string, () => unknown>} */
const SUITES = {
  rust: () => run(cargo(), ["test", "--locked"]),
  types: async () => (await import("./lib/types.mjs")).checkTypes(),
  client: async () => nodeTest(await compileClientTests()),
  agents: () => withBinary(testFiles("tests/agents", ".test.mjs")),
  editors: () => withBinary(testFiles("tests/editors", ".test.mjs")),
  dashboard: () => withBinary(testFiles("tests/dashboard", ".test.mjs")),
  packaging: () => withBinary(testFiles("tests/packaging", ".test.mjs")),
};

await main(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
  const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown) throw new Error(`There is no suite ${unknown}. Choose from: ${Object.keys(SUITES).join(", ")}.`);
  installDependencies();
  const failures = [];
  for (const name of names) {
    console.log(`\n== ${name} tests`);
    try {
      await SUITES[name]();
    } catch (error) {
      failures.push(`${name}: ${error instanceof Error ? error.message : error}`);
    }
  }
  if (failures.length > 0) throw new Error(`Some tests failed.\n${failures.join("\n")}`);
});

/**
 * @param {string} folder
 * @param {string} suffix
 */
function testFiles(folder, suffix) {
  const absolute = path.join(projectRoot, folder);
  const names = existsSync(absolute) ? readdirSync(absolute) : [];
  return names.filter((name) => name.endsWith(suffix)).map((name) => path.join(absolute, name));
}

/** Node 20 cannot run TypeScript itself. */
async function compileClientTests() {
  const { build } = await import("esbuild");
  const entryPoints = testFiles("client/tests", ".test.ts");
  const outdir = path.join(dist, "client-tests");
  await build({ entryPoints, outdir, bundle: true, packages: "external", platform: "node", sourcemap: "inline" });
  return entryPoints.map((file) => path.join(outdir, `${path.basename(file, ".ts")}.js`));
}

/** @param {string[]} files */
function withBinary(files) {
  if (files.length === 0) return console.log("This suite has no test files.");
  nodeTest(files, { FIXLENS_BIN: serverBinary("test") });
}

/**
 * One file at a time: each starts an editor or a browser.
 * @param {string[]} files
 * @param {NodeJS.ProcessEnv} [env]
 */
function nodeTest(files, env = {}) {
  const flags = ["--test", "--test-concurrency=1", "--test-reporter=spec", "--enable-source-maps"];
  run(process.execPath, [...flags, ...files], { env: { ...process.env, ...env } });
}

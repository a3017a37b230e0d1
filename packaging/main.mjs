// `npm run package`, `npm run wheel` and `npm run archive`: each builds one kind of package into dist/.
import { installDependencies } from "../scripts/lib/dependencies.mjs";
import { main } from "../scripts/lib/process.mjs";
import { packagedBinary } from "./binary.mjs";

/**
 * They import npm packages, so they are loaded once those are installed.
 * @type {Record<string, () => Promise<(binary: string) => string | Promise<string>>>}
 */
const PACKERS = {
  vsix: async () => (await import("./vsix.mjs")).packageExtension,
  wheel: async () => (await import("./wheel.mjs")).packageWheel,
  archive: async () => (await import("./archive.mjs")).packageArchive,
};

await main(async () => {
  const kind = process.argv[2];
  if (!Object.hasOwn(PACKERS, kind)) throw new Error(`Name one of: ${Object.keys(PACKERS).join(", ")}.`);
  installDependencies();
  const pack = await PACKERS[kind]();
  console.log(`Built ${await pack(packagedBinary())}`);
});

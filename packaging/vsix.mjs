// Bundles the client and packs it, with a server binary, into a .vsix for one platform.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { dist, projectRoot } from "../scripts/lib/process.mjs";
import { chosenPlatform } from "./platform.mjs";

const ASSETS = ["client/media/icon.png", "client/walkthrough", "syntaxes", "schemas/fixlens.schema.json"];

/**
 * @param {string} binary
 * @param {string} [folder] where the .vsix goes
 * @returns {Promise<string>} its path
 */
export async function packageExtension(binary, folder = dist) {
  const manifest = shippedManifest();
  const { name: target, program } = chosenPlatform();
  const packagePath = path.join(folder, `fixlens-${manifest.version}-${target}.vsix`);
  // Packing a staged folder ships exactly what is listed here, whatever else lies in the checkout.
  const stage = mkdtempSync(path.join(tmpdir(), "fixlens-vsix-"));
  try {
    for (const asset of ASSETS) cpSync(path.join(projectRoot, asset), path.join(stage, asset), { recursive: true });
    cpSync(binary, path.join(stage, "bin", program), { dereference: true });
    const packages = await bundleClient(path.join(stage, manifest.main));
    const files = {
      "package.json": JSON.stringify(manifest, null, 2),
      "README.md": read("client/overview.md"),
      "LICENSE.txt": [
        "fixlens is under either licence, at your option.\n",
        read("LICENSE-MIT"),
        read("LICENSE-APACHE"),
      ].join("\n"),
      "THIRD-PARTY-NOTICES.txt": packages.map(notice).join("\n\n"),
      ".vscodeignore": "",
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(stage, name), text);
    mkdirSync(folder, { recursive: true });
    await createVSIX({ cwd: stage, packagePath, target, dependencies: false, allowMissingRepository: true });
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
  return packagePath;
}

function shippedManifest() {
  const manifest = JSON.parse(read("package.json"));
  for (const key of ["scripts", "dependencies", "devDependencies", "allowScripts", "prettier"]) delete manifest[key];
  // The common TOML extensions resolve only absolute addresses, so a release names its published schema.
  const schemaUrl = process.env.FIXLENS_SCHEMA_URL;
  if (schemaUrl) manifest.contributes.tomlValidation[0].url = schemaUrl;
  return manifest;
}

/**
 * @param {string} outfile
 * @returns {Promise<string[]>} the folders of the packages that went in
 */
async function bundleClient(outfile) {
  const { metafile } = await build({
    absWorkingDir: projectRoot,
    entryPoints: ["client/src/extension.ts"],
    outfile,
    bundle: true,
    minify: true,
    keepNames: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  return [...new Set(folders)].sort();
}

/** @param {string} folder */
function notice(folder) {
  const { name, version, license } = JSON.parse(read(`${folder}/package.json`));
  const file = readdirSync(path.join(projectRoot, folder)).find((entry) => /^licen[cs]e/i.test(entry));
  return `==== ${name} ${version} (${license})\n\n${file ? read(`${folder}/${file}`) : ""}`;
}

/** @param {string} file */
function read(file) {
  return readFileSync(path.join(projectRoot, file), "utf8");
}

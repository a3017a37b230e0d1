// Turns the JSON schemas of the Rust types into TypeScript, for the client and for the dashboard.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { compile } from "json-schema-to-typescript";
import { format, resolveConfig } from "prettier";
import { projectRoot, run } from "./process.mjs";
import { cargo } from "./server.mjs";

const PAYLOADS_FILE = path.join(projectRoot, "client/src/payloads.ts");
const REPORT_FILE = path.join(projectRoot, "server/dashboard/report.d.ts");

export async function writeTypes() {
  for (const { file, text } of await generate()) writeFileSync(file, text);
}

/** Throws if a file is not what `writeTypes` would write. */
export async function checkTypes() {
  for (const { file, text } of await generate()) {
    // Git may check files out with Windows line endings.
    if (readFileSync(file, "utf8").replaceAll("\r\n", "\n") !== text) {
      throw new Error(`${path.relative(projectRoot, file)} is out of date; run \`npm run generate\`.`);
    }
  }
  console.log("The generated types are up to date.");
}

async function generate() {
  const printed = run(cargo(), ["run", "--quiet", "--locked", "--example", "schemas"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const schemas = JSON.parse(printed);
  const payloads = await declarations(schemas.protocol, "Payload");
  // The browser has a `Report` of its own. The dashboard's scripts are no modules, so its types are global.
  const report = (await declarations(schemas.report, "Dashboard")).replaceAll(/^export /gm, "");
  return [
    await finished(PAYLOADS_FILE, "lsp::protocol::extensions", payloads),
    await finished(REPORT_FILE, "analysis::report", report),
  ];
}

/**
 * @param {import("json-schema-to-typescript").JSONSchema} schema
 * @param {string} name for the type at the schema's root
 */
function declarations(schema, name) {
  const options = { additionalProperties: false, bannerComment: "", format: false };
  return compile({ ...schema, title: name }, name, options);
}

/**
 * @param {string} file
 * @param {string} rustModule
 * @param {string} code
 */
async function finished(file, rustModule, code) {
  const banner = `// Generated from the Rust types of \`${rustModule}\` by \`npm run generate\`. Do not edit.`;
  const text = await format(`${banner}\n\n${code}`, { ...(await resolveConfig(file)), filepath: file });
  return { file, text };
}

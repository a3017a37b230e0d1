// Reads the set-up that docs/editors.md tells users to paste, so that the tests run exactly that.
import { readFileSync } from "node:fs";

const manual = readFileSync(new URL("../../docs/editors.md", import.meta.url), "utf8").replaceAll("\r\n", "\n");

/**
 * @param {string} heading of a section
 * @returns {string[]} its code blocks
 */
export function codeBlocks(heading) {
  const section = manual.split(/^## /m).find((text) => text.startsWith(`${heading}\n`));
  if (!section) throw new Error(`docs/editors.md has no section ${heading}`);
  return [...section.matchAll(/^```\w+\n(.*?)^```$/gms)].map((match) => match[1]);
}

// Keeps package.json, the manual and the crate in step. Runs from the project's root.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import manifest from "../../package.json";
import { REMEDIES } from "../src/nextSteps";

const manual = readFileSync("docs/editors.md", "utf8");
const { commands, configuration, menus } = manifest.contributes;

test("the manual lists every setting with its default and its values", () => {
  const section = manual.slice(manual.indexOf("## Settings"), manual.indexOf("## VS Code"));
  const rows = new Map(
    [...section.matchAll(/^\| `([\w.]+)` \| (.*)$/gm)].map(([, key = "", row = ""]) => [`fixlens.${key}`, row]),
  );
  assert.deepEqual([...rows.keys()].sort(), Object.keys(configuration.properties).sort());
  for (const [key, property] of Object.entries(configuration.properties)) {
    const row = rows.get(key) ?? "";
    assert.ok(row.startsWith(`\`${JSON.stringify(property.default)}\``), `the default of ${key}`);
    for (const value of "enum" in property ? property.enum : [])
      assert.ok(row.includes(`"${value}"`), `${key}: ${value}`);
  }
});

test("the manual lists every palette command", () => {
  const hidden = menus.commandPalette.filter((entry) => entry.when === "false").map((entry) => entry.command);
  for (const { command, title } of commands)
    assert.ok(hidden.includes(command) || manual.includes(`| ${title} |`), title);
});

test("the commands that are declared are those that are registered", () => {
  const registered = readFileSync("client/src/commands.ts", "utf8").match(/(?<=^ +")fixlens\.[\w.]+(?=":)/gm) ?? [];
  assert.deepEqual(registered.toSorted(), commands.map(({ command }) => command).toSorted());
});

test("each notice that can leave the view empty has a welcome text with the button of its row", () => {
  // These two always have a row.
  const { unreadable, more_repositories } = REMEDIES;
  for (const [kind, remedy] of Object.entries(REMEDIES)) {
    if (remedy === unreadable || remedy === more_repositories) continue;
    const welcome = manifest.contributes.viewsWelcome.find(({ when }) => when === `fixlens.notices =~ /${kind}/`);
    assert.ok(welcome?.contents.includes(`\n[${remedy.step.title}](command:${remedy.step.command})`), kind);
  }
});

test("the extension and the crate have one version", () => {
  assert.equal(/^version = "(.*)"/m.exec(readFileSync("Cargo.toml", "utf8"))?.[1], manifest.version);
});

// The official MCP client against the real binary. It checks every result against the tool's output schema.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Repository } from "../../scripts/lib/repository.mjs";
import { Sandbox } from "../support/sandbox.mjs";

const sandbox = new Sandbox();
const client = new Client({ name: "test", version: "1" });
const version = (number) => `def settle(total):\n    return total + ${number}\n`;
const repository = new Repository(sandbox.path("shop"))
  .commit(400, "Add billing", { "billing/pay.py": version(0), "billing/tax.py": "RATE = 1\n" })
  .commit(100, "fix: wrong total", { "billing/pay.py": version(1) })
  .commit(40, "fix: crash on refunds", { "billing/pay.py": version(2), "tests/test_pay.py": "def test(): pass\n" })
  .commit(14, "fix: rounding error", { "billing/pay.py": version(3) })
  .commit(2, "Add tips (#7)", { "billing/pay.py": version(4) });

/** A value for each parameter that some tool or prompt requires. */
const SAMPLES = {
  targets: ["billing/pay.py"],
  path: "billing/pay.py",
  range: "HEAD",
  commit: "HEAD",
  number: 7,
  text: "crash on refunds",
  rule: "id: sum\nlanguage: python\nrule:\n  pattern: total + $N\n",
};

/** @param {string[]} names */
function samples(names) {
  for (const name of names) assert.ok(name in SAMPLES, `SAMPLES has no value for the required parameter ${name}`);
  return Object.fromEntries(names.map((name) => [name, SAMPLES[name]]));
}

/** @returns {Promise<any>} */
async function call(name, input) {
  const result = await client.callTool({ name, arguments: input });
  assert.ok(!result.isError, `${name}: ${JSON.stringify(result.content)}`);
  return result.structuredContent;
}

before(async () => {
  // An empty PATH keeps a developer's `gh` login out of the test.
  const env = /** @type {Record<string, string>} */ ({ ...sandbox.env, PATH: sandbox.folder("bin") });
  await client.connect(new StdioClientTransport({ command: sandbox.binary, args: ["mcp"], cwd: repository.root, env }));
});

after(async () => {
  await client.close();
  sandbox.remove();
});

test("every listed tool is read-only and answers in its schema", async (context) => {
  const { tools } = await client.listTools();
  for (const tool of tools) {
    await context.test(tool.name, async () => {
      assert.ok(tool.description && tool.outputSchema && tool.annotations?.readOnlyHint);
      assert.ok(await call(tool.name, samples(tool.inputSchema.required ?? [])));
    });
  }
});

test("every listed prompt has a message", async () => {
  for (const { name, arguments: parameters = [] } of (await client.listPrompts()).prompts) {
    const required = samples(parameters.filter((parameter) => parameter.required).map((parameter) => parameter.name));
    const texts = Object.fromEntries(Object.entries(required).map(([key, value]) => [key, String(value)]));
    assert.ok((await client.getPrompt({ name, arguments: texts })).messages.length > 0, name);
  }
});

test("an agent learns what is fragile, why, and what its change undoes", async () => {
  const { targets } = await call("get_risk", { targets: ["billing/pay.py", "billing/tax.py"] });
  assert.deepEqual([targets[0].risk_type, targets[1].risk_type], ["bug-prone", "stable"]);
  const { commits } = await call("get_fix_history", { path: "billing/pay.py", symbol: "settle" });
  assert.deepEqual(commits[1].tests, ["tests/test_pay.py"]);
  const { overlap } = (await call("get_change_risk", { range: "HEAD~1..HEAD" })).fix_history;
  assert.equal(overlap.files[0].overlaps[0].subject, "fix: rounding error");
});

test("an unknown revision is a tool error", async () => {
  const result = await client.callTool({ name: "get_change_risk", arguments: { range: "nope" } });
  assert.equal(result.isError, true);
  assert.match(JSON.stringify(result.content), /no commit is named nope/);
});

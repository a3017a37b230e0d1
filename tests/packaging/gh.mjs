// A stand-in for `gh`. Its comments, and whether it may write, are in the JSON file that GH_STATE names.
import { cpSync, readFileSync, writeFileSync } from "node:fs";

const file = process.env.GH_STATE ?? "";
const state = JSON.parse(readFileSync(file, "utf8"));
const args = process.argv.slice(2);
const valueOf = (/** @type {string} */ flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
const [command, address] = args;
const method = valueOf("--method") ?? "GET";

function refuse(/** @type {string} */ reason) {
  console.error(`gh: ${reason}`);
  process.exitCode = 1;
}

state.calls.push(command === "api" ? `${method} ${address}` : args.slice(0, 5).join(" "));
if (process.env.GH_TOKEN !== "token of the job") {
  refuse("Bad credentials (HTTP 401)");
} else if (command === "release") {
  cpSync(state.release, valueOf("--dir") ?? "", { recursive: true });
} else if (address === "user" || (method !== "GET" && state.isReadOnly)) {
  refuse("Resource not accessible by integration (HTTP 403)");
} else if (method === "GET") {
  console.log(JSON.stringify(state.comments.map((/** @type {object} */ comment) => [comment])));
} else {
  const { body } = JSON.parse(readFileSync(0, "utf8"));
  const user = { login: "github-actions[bot]", type: "Bot" };
  const id = method === "POST" ? state.comments.length : Number(address.split("/").at(-1));
  state.comments[id] = { id, body, user };
}
writeFileSync(file, JSON.stringify(state));

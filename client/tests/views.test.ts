// What the status bar, the tree and the dashboard bridge make of the server's answers.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { ListedFile, ListedSymbol, RepositoryStatus } from "../src/protocol";
import { fileChildren, repositoryChildren } from "../src/tree";
import { parseOpenRequest } from "../src/webviewMessage";
import { badge, summarize, withoutIcons, withoutLinks } from "../src/wording";

const repository: RepositoryStatus = {
  root: "file:///r",
  state: "ready",
  message: "All is well.",
  fixes: 1200,
  files: 1,
  magnets: 1,
  as_of: null,
  stale: false,
  quiet_since: null,
  notices: [],
};
const magnet: ListedFile = {
  uri: "file:///r/a.py",
  root: "file:///r",
  path: "a.py",
  line: "a.py has been bug-fixed 4x.",
  fix_count: 4,
  fix_mass: 3.5,
  last_fix_days_ago: 3,
  last_fix_at: "2026-03-02T10:00:00Z",
  last_fix: "3 days ago",
  recency: "last 3 days ago",
  bug_magnet: true,
};

function status(changes: Partial<RepositoryStatus>[], file?: ListedFile): string {
  const repositories = changes.map((change) => ({ ...repository, ...change }));
  return summarize({ kind: "running" }, repositories, file).text;
}

test("the status bar shows a count, or why there is none", () => {
  assert.equal(status([{}]), "$(bug) 1,200 fixes in 1 file");
  assert.equal(status([{ fixes: 0, files: 0 }]), "$(bug) No recent fixes");
  assert.equal(status([{ stale: true }]), "$(history) No recent history");
  assert.equal(status([{ quiet_since: "2026-08-22" }]), "$(bug) 1,200 fixes in 1 file · last commit 2026-08-22");
  assert.equal(status([{ state: "unavailable" }]), "$(circle-slash) fixlens");
});

test("a total waits for every repository, and leaves out those without git", () => {
  assert.equal(status([{}, { state: "indexing" }]), "$(sync~spin) fixlens: indexing");
  assert.equal(status([{}, { state: "unavailable" }, { fixes: 1 }]), "$(bug) 1,201 fixes in 2 files");
});

test("a count stands with what makes it too low, and a quiet repository's date not beside an active one", () => {
  const notices = [{ kind: "shallow" as const, message: "" }];
  assert.equal(status([{ notices }], magnet), "$(magnet) 4 fixes · last 3 days ago · shallow clone");
  assert.equal(status([{}, { quiet_since: "2024-01-02" }]), "$(bug) 2,400 fixes in 2 files · 1 quiet repository");
});

test("a magnet comes with its age, and with the as-of date when there is one", () => {
  assert.equal(status([{ as_of: "2024-05-01" }], magnet), "$(magnet) 4 fixes · last 3 days ago · as of 2024-05-01");
});

test("a badge never shows a cut number", () => {
  assert.deepEqual([1, 99, 100].map(badge), ["1", "99", "++"]);
});

test("repository text makes no link and no icon", () => {
  assert.doesNotMatch(withoutLinks("[a](command:x) [b](https://example.com)"), /\]\(/);
  assert.doesNotMatch(withoutIcons("quote $(pwd) and $(bug)"), /\$\(/);
});

test("only magnets stand at the top of the tree", () => {
  const other = { ...magnet, uri: "file:///r/b.py", bug_magnet: false };
  const kinds = (files: ListedFile[]): string[] => repositoryChildren("r", files).map((node) => node.kind);
  assert.deepEqual(
    [kinds([magnet, other]), kinds([magnet]), kinds([other])],
    [["file", "others"], ["file"], ["others"]],
  );
});

test("a file lists its functions by count, overloads apart, then the fixes outside them", () => {
  const fixes = ["a", "b", "c"].map((commit) => ({ commit, date: "", subject: "", age: "", links: [] }));
  const symbol = (line: number, commits: string[]): ListedSymbol => ({
    key: `Cart.add@${String(line)}`,
    name: "add",
    qualified_name: "Cart.add",
    display_name: "Cart.add",
    kind: "method",
    line,
    fix_count: commits.length,
    last_fix: "",
    recency: "",
    fixes: commits,
  });
  const nodes = fileChildren("u", { fixes, symbols: [symbol(3, ["a"]), symbol(9, ["a", "b"]), symbol(20, [])] });
  const shown = nodes.map((node) =>
    node.kind === "symbol" ? node.place.symbol : node.kind === "fix" && node.fix.commit,
  );
  assert.deepEqual(shown, ["Cart.add@9", "Cart.add@3", "c"]);
  assert.equal(new Set(nodes.map((node) => node.id)).size, 3);
});

test("the dashboard may open files of its repository only", () => {
  const open = (path: unknown, line?: unknown): unknown => parseOpenRequest({ type: "open", path, line });
  assert.deepEqual(open("src/a..b.py", 7), { segments: ["src", "a..b.py"], line: 6 });
  assert.deepEqual(open("a.py", -1), { segments: ["a.py"], line: 0 });
  for (const path of ["../a", "a/../../b", "..\\a", "/a", "", 7]) assert.equal(open(path), undefined);
  assert.equal(parseOpenRequest(null), undefined);
});

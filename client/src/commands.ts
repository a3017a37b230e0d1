// The commands of the palette and of the Bug Magnets view's menus.
import * as vscode from "vscode";
import { countCommitAsFix } from "./countAsFix";
import type { Dashboards } from "./dashboard";
import { showFixDiff } from "./fixDiff";
import { CHOOSE_WINDOW, fetchCommand, OPEN_FOLDER, PICK_FILE } from "./nextSteps";
import { inform, reportingErrors } from "./notify";
import { fileRequest, type Link, type Place, type RepositoryStatus, serverCommands } from "./protocol";
import { chooseWindow, typeFetchCommand } from "./remedies";
import { searchFixes, textToSearch } from "./search";
import type { Server } from "./server";
import { setForWorkspace } from "./settings";
import { openInBrowser } from "./showDocument";
import { nameOf, type Store } from "./store";
import type { FixNode } from "./tree";
import { asOf, countAndAge, joined, shortHash, withoutIcons } from "./wording";

interface Parts {
  server: Server;
  store: Store;
  dashboards: Dashboards;
  log: vscode.LogOutputChannel;
}

const CONFIG_TEMPLATE = `# Settings for fixlens in this repository. Every key is optional.

[fixes]
# Overrule single commits, by hash or prefix.
always = []
never = []
`;

export function registerCommands({ server, store, dashboards, log }: Parts): vscode.Disposable {
  const commands: Record<string, (node: never) => unknown> = {
    "fixlens.openHistory": (node?: { place?: Place }) => openHistory(server, store, node?.place ?? cursorPlace()),
    "fixlens.pickFix": () => pickFix(server, store, cursorPlace()),
    "fixlens.pickFile": () => pickFile(store),
    "fixlens.pickMissedFix": async () => {
      const { uri } = cursorPlace();
      await store.settled(vscode.Uri.parse(uri));
      await countCommitAsFix(server, uri);
    },
    "fixlens.searchFixes": async () => {
      if (explainIfUnavailable(store)) return;
      const text = await textToSearch();
      if (!text) return;
      const repository = await pickRepository(store, (candidate) => candidate.state === "ready");
      if (repository) await searchFixes(server, { root: repository.root, text, all: false });
    },
    "fixlens.openDashboard": async () => {
      const repository = await pickRepository(store, (candidate) => candidate.state === "ready");
      if (repository) await dashboards.open(repository);
    },
    "fixlens.chooseWindow": chooseWindow,
    "fixlens.typeFetchCommand": async (given?: { repository?: RepositoryStatus }) => {
      const repository =
        given?.repository ?? (await pickRepository(store, (candidate) => Boolean(fetchCommand(candidate))));
      if (repository) typeFetchCommand(repository);
    },
    "fixlens.openConfig": async (given?: { repository?: RepositoryStatus }) => {
      const repository = given?.repository ?? (await pickRepository(store, isRepositoryRoot));
      if (repository) await openConfig(repository);
    },
    "fixlens.countAsOfTip": () => setForWorkspace("asOf", "tip"),
    "fixlens.countAsOfNow": () => setForWorkspace("asOf", "now"),
    "fixlens.restart": () => server.restart(),
    "fixlens.showLog": () => {
      log.show();
    },
    "fixlens.fix.openCommit": onFix((node) => openLink(node, "commit")),
    "fixlens.fix.openPullRequest": onFix((node) => openLink(node, "pull_request")),
    "fixlens.fix.openIssue": onFix((node) => openLink(node, "issue")),
    "fixlens.fix.copyHash": onFix((node) => vscode.env.clipboard.writeText(node.fix.commit)),
    "fixlens.fix.reject": onFix((node) =>
      server.execute(serverCommands.notAFix, { uri: node.place.uri, commit: node.fix.commit }),
    ),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, run]) => vscode.commands.registerCommand(id, reportingErrors(run))),
  );
}

/** VS Code passes no node when the view was redrawn under its open menu. */
function onFix(run: (node: FixNode) => unknown): (node?: FixNode) => unknown {
  return (node) => {
    if (!node) throw new Error("The list has just changed; choose the fix again.");
    return run(node);
  };
}

function cursorPlace(): Place {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") throw new Error("Open a file of a git repository first.");
  return { uri: editor.document.uri.toString(), line: editor.selection.active.line };
}

/** Whether the file has a fix to show; when not, says why. */
async function hasFixes(store: Store, place: Place): Promise<boolean> {
  const uri = vscode.Uri.parse(place.uri);
  await store.settled(uri);
  if (store.file(uri)) return true;
  const { state, detail, steps } = store.summary(uri);
  const repository = store.repositoryOf(uri);
  if (state !== "failed" && !repository) {
    inform("This file is not in a git repository.", store.files.length > 0 ? [PICK_FILE] : [OPEN_FOLDER]);
  } else if (repository && repository.files > 0) {
    inform("This file has no counted fix in the window.", [...steps, PICK_FILE, CHOOSE_WINDOW]);
  } else {
    inform(detail, steps);
  }
  return false;
}

/** Says why no repository can be asked, if that is so. */
function explainIfUnavailable(store: Store): boolean {
  const { state } = store.summary();
  if (state !== "failed" && state !== "unavailable") return false;
  explainEmptiness(store);
  return true;
}

function explainEmptiness(store: Store): void {
  const { detail, steps } = store.summary();
  inform(detail, steps);
}

async function openHistory(server: Server, store: Store, place: Place): Promise<void> {
  if (await hasFixes(store, place)) await server.execute(serverCommands.showHistory, place);
}

async function pickFix(server: Server, store: Store, place: Place): Promise<void> {
  if (!(await hasFixes(store, place))) return;
  const { fixes, symbols } = (await server.request(fileRequest, { uri: place.uri })) ?? { fixes: [], symbols: [] };
  const items = fixes.map(({ commit, subject, age }) => {
    const names = symbols.filter((symbol) => symbol.fixes.includes(commit)).map((symbol) => symbol.display_name);
    const description = withoutIcons(joined(age, names.join(", "), shortHash(commit)));
    return { label: withoutIcons(subject), description, commit };
  });
  const choice = await vscode.window.showQuickPick(items, {
    placeHolder: "Open a fix as a diff",
    matchOnDescription: true,
  });
  if (choice) await showFixDiff(server, { ...place, commit: choice.commit });
}

async function pickFile(store: Store): Promise<void> {
  await store.settled();
  if (store.files.length === 0) {
    explainEmptiness(store);
    return;
  }
  const items = store.repositories.flatMap((repository) =>
    store.filesOf(repository).map((file) => ({
      label: withoutIcons(store.repositories.length > 1 ? `${nameOf(repository)}/${file.path}` : file.path),
      description: joined(countAndAge(file), file.bug_magnet && "bug magnet", asOf(repository)),
      iconPath: new vscode.ThemeIcon(file.bug_magnet ? "magnet" : "bug"),
      target: file.uri,
    })),
  );
  const choice = await vscode.window.showQuickPick(items, { placeHolder: "Files with recent fixes, most fixed first" });
  if (choice) await vscode.window.showTextDocument(vscode.Uri.parse(choice.target));
}

/** The active file's repository, else the only one, else the user's choice. */
async function pickRepository(
  store: Store,
  suits: (repository: RepositoryStatus) => boolean | Promise<boolean>,
): Promise<RepositoryStatus | undefined> {
  const uri = vscode.window.activeTextEditor?.document.uri;
  await store.settled(uri);
  const active = uri && store.repositoryOf(uri);
  if (active && (await suits(active))) return active;
  const candidates: RepositoryStatus[] = [];
  for (const repository of store.repositories) if (await suits(repository)) candidates.push(repository);
  if (candidates.length === 0) explainEmptiness(store);
  if (candidates.length <= 1) return candidates[0];
  const items = candidates.map((repository) => ({
    label: withoutIcons(nameOf(repository)),
    description: withoutIcons(vscode.Uri.parse(repository.root).fsPath),
    repository,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which repository?" }))?.repository;
}

/** Also true of a repository that a wrong config makes unavailable, which is when its config is wanted most. */
function isRepositoryRoot(repository: RepositoryStatus): Promise<boolean> {
  return exists(vscode.Uri.joinPath(vscode.Uri.parse(repository.root), ".git"));
}

/** A new config opens unsaved: nothing is written to the repository until the user says so. */
async function openConfig(repository: RepositoryStatus): Promise<void> {
  const uri = vscode.Uri.joinPath(vscode.Uri.parse(repository.root), ".fixlens.toml");
  const isNew = !(await exists(uri));
  const editor = await vscode.window.showTextDocument(isNew ? uri.with({ scheme: "untitled" }) : uri);
  if (isNew && editor.document.getText() === "") {
    await editor.edit((edit) => {
      edit.insert(new vscode.Position(0, 0), CONFIG_TEMPLATE);
    });
  }
}

async function exists(uri: vscode.Uri): Promise<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
}

async function openLink({ fix }: FixNode, kind: Link["kind"]): Promise<void> {
  const links = fix.links.filter((link) => link.kind === kind);
  const items = links.map(({ label, url }) => ({ label: withoutIcons(label), description: withoutIcons(url), url }));
  const choice = items.length > 1 ? await vscode.window.showQuickPick(items) : items[0];
  if (choice) await openInBrowser(choice.url);
}

// Draws the Bug Magnets view.
import { posix } from "node:path";
import * as vscode from "vscode";
import { magnetColor } from "./badges";
import { hasNotice, REMEDIES, stepFor } from "./nextSteps";
import { inform, reportingErrors } from "./notify";
import { fileRequest, type Place, type RepositoryStatus, serverCommands } from "./protocol";
import type { Server } from "./server";
import { nameOf, normalized, type Store } from "./store";
import { fileChildren, fileNode, fixNodes, noticeNodes, repositoryChildren, type TreeNode } from "./tree";
import { asOf, countAndAge, joined, lastCommit, plural, shortHash, totals, withoutLinks } from "./wording";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

/** What a click on a function's row runs. It takes a place, so the palette does not offer it. */
const OPEN_FUNCTION = "fixlens.openFunction";
/** Rows follow typing after this pause, so that they do not flicker with each key. */
const TYPING_PAUSE_MS = 400;

export function registerMagnetsView(server: Server, store: Store): vscode.Disposable {
  const changed = new vscode.EventEmitter<TreeNode | undefined>();
  /** The rows of the files whose functions have been listed, by URI. */
  const unfoldedFiles = new Map<string, TreeNode>();
  const view = vscode.window.createTreeView<TreeNode>("fixlens.magnets", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren(node) {
        if (node?.kind === "file") unfoldedFiles.set(normalized(node.file.uri), node);
        return node ? childrenOf(node, server, store) : topLevel(store);
      },
      getTreeItem: (node) =>
        Object.assign(new vscode.TreeItem(""), { id: node.id, contextValue: node.kind }, lookOf(node)),
    },
  });

  const render = (): void => {
    const { state, detail } = store.summary();
    const only = store.repositories.length === 1 ? store.repositories[0] : undefined;
    // A welcome text is fixed, so it cannot say why a repository is unreadable.
    view.message = only && hasNotice(only, "unreadable") ? withoutLinks(detail) : "";
    view.description = only ? joined(asOf(only), lastCommit(only)) : "";
    const notices = store.repositories.flatMap((repository) => repository.notices.map(({ kind }) => kind));
    void vscode.commands.executeCommand("setContext", "fixlens.notices", notices.join(" "));
    void vscode.commands.executeCommand("setContext", "fixlens.state", state);
    unfoldedFiles.clear();
    changed.fire(undefined);
  };
  return vscode.Disposable.from(
    view,
    changed,
    store.onDidChange(render),
    afterEdits((uri) => {
      const node = unfoldedFiles.get(uri);
      if (node) changed.fire(node);
    }),
    vscode.commands.registerCommand(
      OPEN_FUNCTION,
      reportingErrors((place: Place) => openFunction(server, place)),
    ),
  );
}

/** Reports each file whose text has changed, once typing pauses. Closing a file can discard edits, so it counts. */
function afterEdits(report: (uri: string) => void): vscode.Disposable {
  const edited = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  const note = ({ uri }: vscode.TextDocument): void => {
    if (uri.scheme !== "file") return;
    edited.add(uri.toString());
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const file of edited) report(file);
      edited.clear();
    }, TYPING_PAUSE_MS);
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      note(document);
    }),
    vscode.workspace.onDidCloseTextDocument(note),
    new vscode.Disposable(() => {
      clearTimeout(timer);
    }),
  );
}

/** Opens a function at the line where it is now. */
async function openFunction(server: Server, { uri, symbol: key }: Place): Promise<void> {
  const options: vscode.TextDocumentShowOptions = {};
  const history = await server.request(fileRequest, { uri });
  const symbol = history?.symbols.find((listed) => listed.key === key);
  if (symbol) options.selection = new vscode.Range(symbol.line - 1, 0, symbol.line - 1, 0);
  else inform("This function is no longer in the file.");
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(uri), options);
}

function topLevel(store: Store): TreeNode[] {
  const [first, second] = store.repositories;
  if (!first) return [];
  if (second) return store.repositories.map((repository) => ({ kind: "repository", id: repository.root, repository }));
  // An empty view shows its welcome texts, which have buttons.
  if (store.files.length === 0 && !hasNotice(first, "unreadable")) return [];
  return rowsOf(first, store);
}

function rowsOf(repository: RepositoryStatus, store: Store): TreeNode[] {
  return [...noticeNodes(repository), ...repositoryChildren(repository.root, store.filesOf(repository))];
}

async function childrenOf(node: TreeNode, server: Server, store: Store): Promise<TreeNode[]> {
  switch (node.kind) {
    case "repository":
      return rowsOf(node.repository, store);
    case "notice":
      return [];
    case "others":
      return node.files.map(fileNode);
    case "file": {
      const history = await server.request(fileRequest, { uri: node.file.uri });
      return history ? fileChildren(node.file.uri, history) : [];
    }
    case "symbol":
      return fixNodes(node.id, node.place, node.fixes);
    case "fix":
      return [];
  }
}

function lookOf(node: TreeNode): Partial<vscode.TreeItem> {
  switch (node.kind) {
    case "repository": {
      const { repository } = node;
      return {
        label: nameOf(repository),
        description:
          repository.state === "ready"
            ? joined(totals([repository]), asOf(repository), lastCommit(repository))
            : repository.message,
        tooltip: repository.message,
        iconPath: new vscode.ThemeIcon("repo"),
        collapsibleState: repository.files > 0 || repository.notices.length > 0 ? Expanded : None,
      };
    }
    case "notice": {
      const { label, icon } = REMEDIES[node.notice.kind];
      const step = stepFor(node.notice.kind, node.repository);
      return {
        label,
        tooltip: `${node.notice.message}\nClick: ${step.title}`,
        iconPath: new vscode.ThemeIcon(icon, new vscode.ThemeColor("textLink.foreground")),
        command: step,
      };
    }
    case "others":
      return {
        label: node.alone ? "Fixed files, none a magnet" : "Other fixed files",
        description: plural(node.files.length, "file", "files"),
        collapsibleState: node.alone ? Expanded : Collapsed,
      };
    case "file": {
      const { file } = node;
      const folder = posix.dirname(file.path);
      return {
        label: posix.basename(file.path),
        description: joined(countAndAge(file), folder !== "." && folder),
        tooltip: file.line,
        iconPath: file.bug_magnet ? new vscode.ThemeIcon("magnet", magnetColor) : new vscode.ThemeIcon("bug"),
        collapsibleState: Collapsed,
        command: openCommand(node.place),
      };
    }
    case "symbol":
      return {
        label: node.symbol.display_name,
        description: countAndAge(node.symbol),
        tooltip: joined(node.symbol.display_name, countAndAge(node.symbol)),
        iconPath: new vscode.ThemeIcon(/function|method/.test(node.symbol.kind) ? "symbol-method" : "symbol-class"),
        collapsibleState: Collapsed,
        command: openCommand(node.place),
      };
    case "fix": {
      const { fix } = node;
      return {
        label: fix.subject,
        description: fix.age,
        tooltip: `${fix.subject}\n${joined(shortHash(fix.commit), fix.date.slice(0, 10), fix.age)}`,
        iconPath: new vscode.ThemeIcon("git-commit"),
        contextValue: ["fix", ...fix.links.map((link) => link.kind)].join(" "),
        command: {
          title: "Open Diff",
          command: serverCommands.showFix,
          arguments: [{ ...node.place, commit: fix.commit }],
        },
      };
    }
  }
}

function openCommand(place: Place): vscode.Command {
  if (place.symbol !== undefined) return { title: "Open", command: OPEN_FUNCTION, arguments: [place] };
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(place.uri)] };
}

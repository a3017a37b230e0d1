// Shows one fix as a side-by-side diff.
import * as vscode from "vscode";
import { type BlobParams, blobRequest, type FixAt, fixDiffRequest } from "./protocol";
import type { Server } from "./server";
import { normalized, type Store } from "./store";

const SCHEME = "fixlens-fix";

type Side = "before" | "after";

/**
 * The query of a side's URI, from which a restored window asks for the text again. It names a blob, which stays
 * the same when the function or the file is renamed, or the commit no longer counts as a fix.
 */
type SideQuery = BlobParams & { side: Side };

/** The server has decoded the text. This mark keeps VS Code from decoding it by the user's `files.encoding`. */
const BYTE_ORDER_MARK = "\uFEFF";

/** The sides are files of a read-only file system, because VS Code restores no tab of a mere content provider. */
export function registerFixContents(server: Server, store: Store): vscode.Disposable {
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const provider: vscode.FileSystemProvider = {
    async readFile(side) {
      const query = JSON.parse(side.query) as SideQuery;
      await store.settled(vscode.Uri.parse(query.uri));
      const text = await server.request(blobRequest, query);
      return Buffer.from(text.startsWith(BYTE_ORDER_MARK) ? text : BYTE_ORDER_MARK + text);
    },
    stat(side) {
      if (side.query === "") throw vscode.FileSystemError.FileNotFound(side);
      return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 };
    },
    // A blob never changes.
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => vscode.Disposable.from(),
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(SCHEME, provider, { isCaseSensitive: true, isReadonly: true });
}

export async function showFixDiff(server: Server, fix: FixAt): Promise<void> {
  const diff = await server.request(fixDiffRequest, fix);
  const sideUri = (side: Side): vscode.Uri => {
    const { path, blob } = diff[side];
    const query: SideQuery = { side, uri: normalized(fix.uri), path, blob };
    // The path gives the side its language.
    return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify(query) });
  };
  const options: vscode.TextDocumentShowOptions = { selection: new vscode.Range(diff.line, 0, diff.line, 0) };
  await vscode.commands.executeCommand("vscode.diff", sideUri("before"), sideUri("after"), diff.title, options);
}

/** A code action names no function; the cursor tells which function it was asked in. */
export function atCursor(fix: FixAt): FixAt {
  const editor = vscode.window.activeTextEditor;
  if (fix.symbol !== undefined || fix.line !== undefined) return fix;
  if (editor?.document.uri.toString() !== normalized(fix.uri)) return fix;
  return { ...fix, line: editor.selection.active.line };
}

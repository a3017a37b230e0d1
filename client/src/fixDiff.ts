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

/** The query of a tab that version 0.1.0 opened. */
type FixQuery = FixAt & { side: Side };

export function registerFixContents(server: Server, store: Store): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent(document) {
      const query = JSON.parse(document.query) as SideQuery | FixQuery;
      await store.settled(vscode.Uri.parse(query.uri));
      if ("commit" in query) return (await server.request(fixDiffRequest, query))[query.side].text;
      return server.request(blobRequest, query);
    },
  });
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

// Shows one fix as a side-by-side diff.
import * as vscode from "vscode";
import { type FixAt, fixDiffRequest } from "./protocol";
import type { Server } from "./server";
import { normalized, type Store } from "./store";

const SCHEME = "fixlens-fix";

/** The query of a side's URI: enough to ask for the text again when a window is restored. */
interface Side extends FixAt {
  side: "before" | "after";
}

export function registerFixContents(server: Server, store: Store): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent(document) {
      const { side, ...fix } = JSON.parse(document.query) as Side;
      await store.settled(vscode.Uri.parse(fix.uri));
      return (await server.request(fixDiffRequest, fix))[side].text;
    },
  });
}

export async function showFixDiff(server: Server, fix: FixAt): Promise<void> {
  const diff = await server.request(fixDiffRequest, fix);
  const sideUri = (side: Side["side"]): vscode.Uri => {
    const query: Side = { side, ...fix };
    // The path gives the side its language.
    return vscode.Uri.from({ scheme: SCHEME, path: `/${diff[side].path}`, query: JSON.stringify(query) });
  };
  const options: vscode.TextDocumentShowOptions = { selection: new vscode.Range(diff.line, 0, diff.line, 0) };
  await vscode.commands.executeCommand("vscode.diff", sideUri("before"), sideUri("after"), diff.title, options);
}

/** A code action names no line; the cursor tells which function it was asked in. */
export function atCursor(fix: FixAt): FixAt {
  const editor = vscode.window.activeTextEditor;
  if (fix.line !== undefined || editor?.document.uri.toString() !== normalized(fix.uri)) return fix;
  return { ...fix, line: editor.selection.active.line };
}

// Opens what the server asks for: a fix-history page, or a link in the browser.
import * as vscode from "vscode";
import type { ShowDocumentParams, ShowDocumentResult } from "vscode-languageclient/node";

export async function showDocument({ uri, external }: ShowDocumentParams): Promise<ShowDocumentResult> {
  if (external) {
    // It is no failure if the user declines to leave for the site.
    await openInBrowser(uri);
  } else {
    // Beside the code, and not as a preview: it would close a previewed file, and its diffs would close it.
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
      viewColumn: vscode.ViewColumn.Beside,
      preview: false,
    });
  }
  return { success: true };
}

export async function openInBrowser(url: string): Promise<void> {
  // The address derives from the repository's remote, and other schemes can start programs.
  if (!/^https?:\/\//.test(url)) throw new Error("Only http and https links are opened.");
  await vscode.env.openExternal(vscode.Uri.parse(url));
}

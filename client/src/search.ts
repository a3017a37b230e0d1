// "Search Past Fixes": asks whether something like the selection was fixed before.
import * as vscode from "vscode";
import { showFixDiff } from "./fixDiff";
import { inform } from "./notify";
import { type FoundFile, type FoundFix, type SearchParams, searchRequest, type SearchResults } from "./protocol";
import type { Server } from "./server";
import { joined, shortHash, withoutIcons } from "./wording";

const SEARCH_ALL = "Search All History";

interface Row extends vscode.QuickPickItem {
  open?: () => Thenable<unknown>;
}

/** The selection in any editor, such as a log or an output channel; else what the user types or pastes. */
export async function textToSearch(): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection).trim();
  if (selected) return selected;
  const typed = await vscode.window.showInputBox({
    title: "Search Past Fixes",
    placeHolder: "Words or an error message",
    prompt: "For a whole stack trace, select it in an editor first.",
    ignoreFocusOut: true,
  });
  return typed?.trim();
}

export async function searchFixes(server: Server, params: SearchParams): Promise<void> {
  // The first search of a repository builds its index.
  const progress = { location: vscode.ProgressLocation.Window, title: "fixlens: searching past fixes" };
  const results = await vscode.window.withProgress(progress, () => server.request(searchRequest, params));
  const searchAll = () => searchFixes(server, { ...params, all: true });
  const nothingSimilar = `No ${params.all ? "past" : "recent"} fix is similar to this text.`;
  const headline = [results.fixes.length > 0 ? "Open a similar fix as a diff." : nothingSimilar, results.warning];
  const message = headline.filter(Boolean).join(" ");

  if (results.fixes.length === 0 && results.files.length === 0) {
    const offers = params.all ? [] : [SEARCH_ALL];
    if (await vscode.window.showInformationMessage(`fixlens: ${message}`, ...offers)) await searchAll();
    return;
  }
  const items = rows(server, results);
  if (!params.all) items.push(separator(""), { label: SEARCH_ALL, alwaysShow: true, open: searchAll });
  const options = { placeHolder: message, matchOnDescription: true, matchOnDetail: true };
  await (await vscode.window.showQuickPick(items, options))?.open?.();
}

function rows(server: Server, { fixes, files }: SearchResults): Row[] {
  const fixRows = fixes.map((fix) => ({
    label: withoutIcons(fix.subject),
    description: withoutIcons(joined(fix.age, fix.files.map((file) => file.path).join(", "), shortHash(fix.commit))),
    detail: withoutIcons(fix.explanation ?? ""),
    open: () => openFix(server, fix),
  }));
  const fileRows = files.map((file) => ({
    label: withoutIcons(file.path),
    iconPath: vscode.ThemeIcon.File,
    open: () => vscode.window.showTextDocument(vscode.Uri.parse(file.uri)),
  }));
  return [...fixRows, separator("Files to look at first"), ...fileRows];
}

function separator(label: string): Row {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

async function openFix(server: Server, fix: FoundFix): Promise<void> {
  if (fix.files.length === 0) {
    inform(`The files of this fix no longer exist. To read it, run: git show ${shortHash(fix.commit)}`);
    return;
  }
  const file = await pickChangedFile(fix.files);
  if (file) await showFixDiff(server, { uri: file.uri, commit: fix.commit });
}

async function pickChangedFile(files: FoundFile[]): Promise<FoundFile | undefined> {
  if (files.length === 1) return files[0];
  const items = files.map((file) => ({ label: withoutIcons(file.path), file }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which file of this fix?" }))?.file;
}

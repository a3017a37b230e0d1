// The status bar item: indexing, the count, or why nothing shows.
import * as vscode from "vscode";
import { onSettingChange, setting } from "./settings";
import type { Store } from "./store";

export function registerStatusBar(store: Store): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 200);
  item.name = "fixlens";

  const render = (): void => {
    const { state, text, detail } = store.summary(vscode.window.activeTextEditor?.document.uri);
    item.text = text;
    item.tooltip = detail;
    item.accessibilityInformation = { label: `fixlens: ${detail}` };
    item.command = state === "failed" ? "fixlens.showLog" : "fixlens.magnets.focus";
    item.backgroundColor = state === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    if (setting("statusBar")) item.show();
    else item.hide();
  };
  render();

  return vscode.Disposable.from(
    item,
    store.onDidChange(render),
    vscode.window.onDidChangeActiveTextEditor(render),
    onSettingChange(["statusBar"], render),
  );
}

// The Explorer badge: a file's fix count, with its line as the tooltip.
import * as vscode from "vscode";
import { onSettingChange, setting } from "./settings";
import type { Store } from "./store";
import { badge } from "./wording";

export const magnetColor = new vscode.ThemeColor("fixlens.magnetForeground");

export function registerBadges(store: Store): vscode.Disposable {
  const changed = new vscode.EventEmitter<undefined>();
  const redraw = (): void => {
    changed.fire(undefined);
  };
  const provider: vscode.FileDecorationProvider = {
    onDidChangeFileDecorations: changed.event,
    provideFileDecoration(uri) {
      const file = store.file(uri);
      if (!file || !setting("explorerBadge")) return undefined;
      return new vscode.FileDecoration(badge(file.fix_count), file.line, file.bug_magnet ? magnetColor : undefined);
    },
  };
  return vscode.Disposable.from(
    changed,
    vscode.window.registerFileDecorationProvider(provider),
    store.onDidChange(redraw),
    onSettingChange(["explorerBadge"], redraw),
  );
}

// Typed access to the `fixlens` settings that the client itself acts on.
import * as vscode from "vscode";

interface Settings {
  asOf: string;
  window: number | null;
  explorerBadge: boolean;
  statusBar: boolean;
  "mcp.enabled": boolean;
  "server.path": string | null;
}

export function setting<Key extends keyof Settings>(key: Key): Settings[Key] {
  const value = vscode.workspace.getConfiguration("fixlens").get<Settings[Key]>(key);
  if (value === undefined) throw new Error(`package.json does not declare fixlens.${key}`);
  return value;
}

/** For the server, which ignores the keys it does not know. */
export function allSettings(): unknown {
  return vscode.workspace.getConfiguration().get("fixlens");
}

export function onSettingChange(keys: (keyof Settings)[], listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (keys.some((key) => event.affectsConfiguration(`fixlens.${key}`))) listener();
  });
}

/** `undefined` removes the setting. A window without a folder has only the user's settings. */
export async function setForWorkspace<Key extends keyof Settings>(
  key: Key,
  value: Settings[Key] | undefined,
): Promise<void> {
  const { Global, Workspace } = vscode.ConfigurationTarget;
  const target = vscode.workspace.workspaceFolders ? Workspace : Global;
  await vscode.workspace.getConfiguration("fixlens").update(key, value, target);
}

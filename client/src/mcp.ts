// Offers `fixlens mcp` to the editor's agent, when the setting says so.
import * as vscode from "vscode";
import type { Server } from "./server";
import { onSettingChange, setting } from "./settings";
import { nameOf } from "./store";

export function registerMcp(server: Server): vscode.Disposable {
  // Some editors built on VS Code leave this API out.
  const api: Partial<typeof vscode.lm> = vscode.lm;
  if (!api.registerMcpServerDefinitionProvider) return vscode.Disposable.from();

  const changed = new vscode.EventEmitter<void>();
  let offered: vscode.McpStdioServerDefinition[] = [];
  const update = (): void => {
    const next = definitions(server);
    // Each announcement makes the editor ask to restart running servers.
    if (JSON.stringify(next) === JSON.stringify(offered)) return;
    offered = next;
    changed.fire();
  };
  return vscode.Disposable.from(
    changed,
    api.registerMcpServerDefinitionProvider("fixlens.mcp", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => offered,
    }),
    server.onDidChange(update),
    onSettingChange(["mcp.enabled", "asOf", "window"], update),
  );
}

function definitions({ binary, repositories }: Server): vscode.McpStdioServerDefinition[] {
  if (!binary || !setting("mcp.enabled")) return [];
  const usable = repositories.filter((repository) => repository.state !== "unavailable");
  // The agent must see the numbers that the editor shows.
  const [asOf, window] = [setting("asOf"), setting("window")];
  const flags = [...(asOf ? ["--as-of", asOf] : []), ...(window ? ["--window", String(window)] : [])];
  return usable.map((repository) => {
    const label = usable.length === 1 ? "fixlens" : `fixlens (${nameOf(repository)})`;
    const args = ["mcp", "-C", vscode.Uri.parse(repository.root).fsPath, ...flags];
    return new vscode.McpStdioServerDefinition(label, binary.path, args, {}, binary.version);
  });
}

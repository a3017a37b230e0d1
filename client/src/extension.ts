// The extension's entry point: starts the server and connects the views to it.
import * as vscode from "vscode";
import { registerBadges } from "./badges";
import { registerCommands } from "./commands";
import { Dashboards } from "./dashboard";
import { atCursor, registerFixContents, showFixDiff } from "./fixDiff";
import { registerMagnetsView } from "./magnetsView";
import { registerMcp } from "./mcp";
import { reportingErrors } from "./notify";
import { type FixAt, serverCommands } from "./protocol";
import { reportWrongConfigs } from "./remedies";
import { Server } from "./server";
import { showDocument } from "./showDocument";
import { registerStatusBar } from "./statusBar";
import { Store } from "./store";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("fixlens", { log: true });
  const server: Server = new Server(context, log, {
    // Other editors get a text page for one fix; this one has a diff view.
    executeCommand: reportingErrors((command: string, [argument]: unknown[]) =>
      command === serverCommands.showFix
        ? showFixDiff(server, atCursor(argument as FixAt))
        : server.execute(command, argument as object),
    ),
    window: { showDocument },
  });
  const store = new Store(server, log);
  const dashboards = new Dashboards(server, store, vscode.Uri.joinPath(context.extensionUri, "client/media/icon.png"));

  context.subscriptions.push(
    log,
    store,
    dashboards,
    registerStatusBar(store),
    registerBadges(store),
    reportWrongConfigs(store),
    registerMagnetsView(server, store),
    registerFixContents(server, store),
    registerMcp(server),
    registerCommands({ server, store, dashboards, log }),
    // The server reads its log level when it starts.
    log.onDidChangeLogLevel(() => void server.restart()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("fixlens.server.path")) void server.restart();
      else if (event.affectsConfiguration("fixlens")) void reportingErrors(() => server.sendSettings())();
    }),
  );
  running = server;
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

// Shows the page that `fixlens report` writes in a webview, one for each repository.
import * as vscode from "vscode";
import { reportingErrors } from "./notify";
import { reportRequest, type RepositoryStatus } from "./protocol";
import type { Server } from "./server";
import { nameOf, type Store } from "./store";
import { parseOpenRequest } from "./webviewMessage";

interface Page {
  panel: vscode.WebviewPanel;
  /** The numbers it was drawn from. Drawing again loses the reader's place, so only new numbers do it. */
  drawnFrom: string;
}

export class Dashboards implements vscode.Disposable {
  private readonly pages = new Map<string, Page>();
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly store: Store,
    private readonly icon: vscode.Uri,
  ) {
    this.subscription = store.onDidChange(() => {
      this.redrawOutdated();
    });
  }

  async open(repository: RepositoryStatus): Promise<void> {
    const drawnFrom = this.numbersOf(repository);
    const html = this.pages.has(repository.root) ? undefined : await this.render(repository);
    const page = this.pages.get(repository.root) ?? this.createPage(repository, drawnFrom);
    if (html !== undefined) page.panel.webview.html = html;
    page.panel.reveal();
  }

  dispose(): void {
    this.subscription.dispose();
    for (const { panel } of this.pages.values()) panel.dispose();
  }

  private createPage(repository: RepositoryStatus, drawnFrom: string): Page {
    const panel = vscode.window.createWebviewPanel(
      "fixlens.dashboard",
      `fixlens: ${nameOf(repository)}`,
      vscode.ViewColumn.Active,
      { enableScripts: true, enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots: [] },
    );
    panel.iconPath = this.icon;
    panel.webview.onDidReceiveMessage(reportingErrors((message: unknown) => openCode(repository, message)));
    panel.onDidChangeViewState(() => {
      this.redrawOutdated();
    });
    panel.onDidDispose(() => this.pages.delete(repository.root));
    const page = { panel, drawnFrom };
    this.pages.set(repository.root, page);
    return page;
  }

  private redrawOutdated(): void {
    for (const repository of this.store.repositories) {
      const page = this.pages.get(repository.root);
      if (!page?.panel.visible || repository.state !== "ready") continue;
      const numbers = this.numbersOf(repository);
      if (numbers === page.drawnFrom) continue;
      page.drawnFrom = numbers;
      void reportingErrors(async () => {
        const html = await this.render(repository);
        if (this.pages.get(repository.root) === page && page.drawnFrom === numbers) page.panel.webview.html = html;
      })();
    }
  }

  private numbersOf(repository: RepositoryStatus): string {
    return JSON.stringify([repository.as_of, this.store.filesOf(repository).map((file) => file.line)]);
  }

  private async render(repository: RepositoryStatus): Promise<string> {
    const progress = { location: vscode.ProgressLocation.Window, title: "fixlens: drawing the dashboard" };
    const request = (): Promise<{ html: string }> => this.server.request(reportRequest, { root: repository.root });
    return (await vscode.window.withProgress(progress, request)).html;
  }
}

async function openCode(repository: RepositoryStatus, message: unknown): Promise<void> {
  const request = parseOpenRequest(message);
  if (!request) return;
  const uri = vscode.Uri.joinPath(vscode.Uri.parse(repository.root), ...request.segments);
  await vscode.window.showTextDocument(uri, { selection: new vscode.Range(request.line, 0, request.line, 0) });
}

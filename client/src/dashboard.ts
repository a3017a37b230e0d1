// Shows the page that `fixlens report` writes in a webview, one for each repository.
import * as vscode from "vscode";
import { reportingErrors } from "./notify";
import { currentFileRequest, locateRequest, reportRequest, type RepositoryStatus } from "./protocol";
import type { Server } from "./server";
import { nameOf, type Store } from "./store";
import { type OpenRequest, parseOpenRequest, rootOfState } from "./webviewMessage";
import { withoutLinks } from "./wording";

const VIEW_TYPE = "fixlens.dashboard";
const WEBVIEW_OPTIONS: vscode.WebviewOptions = { enableScripts: true, localResourceRoots: [] };

/** What a restored tab shows until its repository is indexed, which may be never. */
const WAITING_PAGE = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'" />
<p>The dashboard appears here once fixlens has read this repository. If it does not, the Bug Magnets view says why.</p>`;

interface Page {
  panel: vscode.WebviewPanel;
  /** The revision of the counts that it shows, or is being drawn from. */
  revision?: string;
}

export class Dashboards implements vscode.Disposable {
  /** By the repository's root. */
  private readonly pages = new Map<string, Page>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly store: Store,
    private readonly icon: vscode.Uri,
  ) {
    this.subscriptions = vscode.Disposable.from(
      store.onDidChange(() => {
        this.redrawOutdated();
      }),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state) => {
          this.restore(panel, rootOfState(state));
          return Promise.resolve();
        },
      }),
    );
  }

  async open(repository: RepositoryStatus): Promise<void> {
    const { root, revision } = repository;
    const html = this.pages.has(root) ? undefined : await this.render(root);
    if (html !== undefined && !this.pages.has(root)) {
      const options = { ...WEBVIEW_OPTIONS, enableFindWidget: true, retainContextWhenHidden: true };
      const title = `fixlens: ${nameOf(repository)}`;
      const panel = vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Active, options);
      this.track(root, { panel, revision });
      await show(panel, root, html);
    }
    this.pages.get(root)?.panel.reveal();
    this.redrawOutdated();
  }

  /** The tabs stay open, so that VS Code can restore them. */
  dispose(): void {
    this.subscriptions.dispose();
  }

  private restore(panel: vscode.WebviewPanel, root: string | undefined): void {
    if (root === undefined || this.pages.has(root)) {
      panel.dispose();
      return;
    }
    panel.webview.options = WEBVIEW_OPTIONS;
    panel.webview.html = WAITING_PAGE;
    this.track(root, { panel });
    this.redrawOutdated();
  }

  private track(root: string, page: Page): void {
    const { panel } = page;
    panel.iconPath = this.icon;
    panel.webview.onDidReceiveMessage(reportingErrors((message: unknown) => this.openCode(root, message)));
    panel.onDidChangeViewState(() => {
      this.redrawOutdated();
    });
    panel.onDidDispose(() => this.pages.delete(root));
    this.pages.set(root, page);
  }

  private redrawOutdated(): void {
    for (const { root, state, revision } of this.store.repositories) {
      const page = this.pages.get(root);
      if (!page?.panel.visible || state !== "ready" || revision === page.revision) continue;
      void reportingErrors(() => this.redraw(root, page, revision))();
    }
  }

  private async redraw(root: string, page: Page, revision: string | undefined): Promise<void> {
    page.revision = revision;
    try {
      const html = await this.render(root);
      if (this.pages.get(root) === page && page.revision === revision) await show(page.panel, root, html);
    } catch (error) {
      // The next occasion tries again.
      if (page.revision === revision) page.revision = undefined;
      throw error;
    }
  }

  private async render(root: string): Promise<string> {
    const progress = { location: vscode.ProgressLocation.Window, title: "fixlens: drawing the dashboard" };
    const request = (): Promise<{ html: string }> => this.server.request(reportRequest, { root });
    return (await vscode.window.withProgress(progress, request)).html;
  }

  private async openCode(root: string, message: unknown): Promise<void> {
    const request = parseOpenRequest(message);
    if (!request) return;
    const uri = await this.server.request(currentFileRequest, { root, path: request.segments.join("/") });
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    const line = await this.lineIn(document, request);
    const selection = line === undefined ? undefined : new vscode.Range(line, 0, line, 0);
    await vscode.window.showTextDocument(document, { selection });
    if (request.symbol && line === undefined) {
      const sentence = `fixlens: ${request.symbol.name} was not found in this file. It may have been renamed, moved or removed.`;
      void vscode.window.showInformationMessage(withoutLinks(sentence));
    }
  }

  /** The file may have been edited since the page was drawn, so a function is looked up by its key. */
  private async lineIn(document: vscode.TextDocument, request: OpenRequest): Promise<number | undefined> {
    if (!request.symbol) return request.line;
    const params = { path: request.segments.join("/"), text: document.getText() };
    // The page has the key of the committed function, but the name that it had in the working copy.
    const { key: committed, name } = request.symbol;
    for (const key of new Set([committed, name, name.replace(/::|#/g, ".")])) {
      const found = await this.server.request(locateRequest, { ...params, key });
      if (found) return found.line;
    }
    return undefined;
  }
}

/** The page keeps `root` in its state, beside the reader's place. */
async function show(panel: vscode.WebviewPanel, root: string, html: string): Promise<void> {
  panel.webview.html = html;
  await panel.webview.postMessage({ type: "repository", root });
}

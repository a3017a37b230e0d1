// The client's one copy of the server's list of fixed files, shared by every view.
import * as vscode from "vscode";
import { filesRequest, type ListedFile, type RepositoryStatus } from "./protocol";
import type { Server } from "./server";
import { type Health, messageOf, summarize, type Summary } from "./wording";

export class Store implements vscode.Disposable {
  repositories: RepositoryStatus[] = [];
  /** By fix mass, so magnets come first. */
  files: ListedFile[] = [];

  private health: Health = { kind: "starting" };
  private byUri = new Map<string, ListedFile>();
  private latestRefresh = 0;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.subscription = server.onDidChange(() => void this.refresh());
  }

  file(uri: vscode.Uri): ListedFile | undefined {
    return this.byUri.get(uri.toString());
  }

  filesOf(repository: RepositoryStatus): ListedFile[] {
    return this.files.filter((file) => file.root === repository.root);
  }

  /** The innermost repository that holds `uri`. */
  repositoryOf(uri: vscode.Uri): RepositoryStatus | undefined {
    const inside = `${uri.toString()}/`;
    return this.repositories
      .filter((repository) => inside.startsWith(normalized(repository.root).replace(/\/?$/, "/")))
      .sort((a, b) => b.root.length - a.root.length)[0];
  }

  /** Of the whole workspace, or of `uri` and its repository. */
  summary(uri?: vscode.Uri): Summary {
    const repository = uri && this.repositoryOf(uri);
    return summarize(this.health, repository ? [repository] : this.repositories, uri && this.file(uri), nameOf);
  }

  /** Resolves once indexing is over, so that an empty answer really means "no fixes". */
  async settled(uri?: vscode.Uri): Promise<void> {
    while (this.summary(uri).state === "indexing") {
      await new Promise<void>((resolve) => {
        const once = this.onDidChange(() => {
          once.dispose();
          resolve();
        });
      });
    }
  }

  dispose(): void {
    this.subscription.dispose();
    this.changed.dispose();
  }

  private async refresh(): Promise<void> {
    const refresh = ++this.latestRefresh;
    const { health, repositories } = this.server;
    const files = repositories.length > 0 ? await this.fetchFiles() : [];
    if (refresh !== this.latestRefresh) return;
    this.health = health;
    this.repositories = repositories;
    this.files = files;
    this.byUri = new Map(files.map((file) => [normalized(file.uri), file]));
    this.changed.fire();
  }

  private async fetchFiles(): Promise<ListedFile[]> {
    try {
      return (await this.server.request(filesRequest, {})).files;
    } catch (error) {
      this.log.warn(`Could not list the fixed files: ${messageOf(error)}`);
      return [];
    }
  }
}

/** The server and VS Code escape different characters, and differ in the case of drive letters. */
export function normalized(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}

export function nameOf(repository: RepositoryStatus): string {
  return vscode.Uri.parse(repository.root).path.split("/").findLast(Boolean) ?? "/";
}

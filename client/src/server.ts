// Starts, restarts and stops `fixlens lsp`, and says what to do when it cannot run.
import { homedir } from "node:os";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { type Binary, locate, probe } from "./binary";
import { forwardLog, withLogLevel } from "./log";
import { type RepositoryStatus, statusNotification } from "./protocol";
import { allSettings, setting } from "./settings";
import { type Health, messageOf, withoutLinks } from "./wording";

const CRASH_LIMIT = 3;
const CRASH_MEMORY_MS = 3 * 60_000;

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { fixlensStatus: true };
  }

  /** Only logs: one fault would otherwise raise several popups, none of which names a remedy. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  health: Health = { kind: "starting" };
  repositories: RepositoryStatus[] = [];
  binary: Binary | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private client: Client | undefined;
  private crashes: number[] = [];
  /** Starts and stops run one after another, so that two servers never register the same commands. */
  private transitions: Promise<void> = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly middleware: lsp.Middleware,
  ) {}

  restart(): Promise<void> {
    this.crashes = [];
    return this.relaunch();
  }

  stop(): Promise<void> {
    return (this.transitions = this.transitions.then(() => this.shutDown()));
  }

  async request<Params, Result>(
    type: lsp.RequestType<Params, Result, void>,
    params: lsp.RequestParam<Params>,
  ): Promise<Result> {
    return (await this.running()).sendRequest(type, params);
  }

  async execute(command: string, argument: object): Promise<void> {
    await (await this.running()).sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: [argument] });
  }

  async sendSettings(): Promise<void> {
    await this.transitions;
    await this.client?.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: allSettings() });
  }

  private async running(): Promise<Client> {
    await this.transitions;
    if (this.client) return this.client;
    throw new Error(this.health.kind === "failed" ? this.health.reason : "The server is not running.");
  }

  private relaunch(): Promise<void> {
    return (this.transitions = this.transitions.then(async () => {
      await this.shutDown();
      this.update({ kind: "starting" }, []);
      try {
        await this.launch();
      } catch (error) {
        await this.shutDown();
        this.fail(messageOf(error));
      }
    }));
  }

  private async launch(): Promise<void> {
    this.binary = undefined;
    this.binary = await probe(
      locate({
        configured: setting("server.path") ?? "",
        bundledFolder: this.context.asAbsolutePath("bin"),
        home: homedir(),
        searchPath: process.env.PATH ?? "",
      }),
    );
    this.log.info(`Starting fixlens ${this.binary.version} at ${this.binary.path}`);
    const client = this.createClient(this.binary);
    client.onNotification(statusNotification, ({ repositories }) => {
      this.update({ kind: "running" }, repositories);
    });
    try {
      await client.start();
    } catch (error) {
      throw new Error("The server stopped while starting. The log says why.", { cause: error });
    }
    this.client = client;
    // With no folder open, there is no index to wait for.
    if (!vscode.workspace.workspaceFolders?.length) this.update({ kind: "running" }, this.repositories);
  }

  private createClient(binary: Binary): Client {
    // Windows looks for programs and libraries in the working folder, so that must not be a repository.
    const options = { cwd: this.context.extensionPath, env: withLogLevel(process.env, this.log.logLevel) };
    const executable = { command: binary.path, args: ["lsp"], options };
    const client: Client = new Client("fixlens", "fixlens", executable, {
      documentSelector: [{ scheme: "file" }],
      outputChannel: this.log,
      stdioOptions: { stdout: forwardLog, stderr: forwardLog },
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      initializationOptions: allSettings,
      middleware: this.middleware,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => {
          if (this.client === client) this.crashed();
          return { action: lsp.CloseAction.DoNotRestart, handled: true, message: "The server stopped." };
        },
      },
    });
    return client;
  }

  private crashed(): void {
    this.client = undefined;
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_MEMORY_MS), now];
    if (this.crashes.length < CRASH_LIMIT) void this.relaunch();
    else this.fail(`The server crashed ${String(CRASH_LIMIT)} times. The log says why; restart it to try again.`);
  }

  private async shutDown(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(messageOf(error));
    });
  }

  private update(health: Health, repositories: RepositoryStatus[]): void {
    this.health = health;
    this.repositories = repositories;
    this.changed.fire();
  }

  private fail(reason: string): void {
    this.log.error(reason);
    this.update({ kind: "failed", reason }, []);
    void offerRemedies(reason);
  }
}

async function offerRemedies(reason: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    withoutLinks(`fixlens: ${reason}`),
    { title: "Open Setting", command: "workbench.action.openSettings", args: ["fixlens.server.path"] },
    { title: "Show Log", command: "fixlens.showLog", args: [] },
    { title: "Restart", command: "fixlens.restart", args: [] },
  );
  if (choice) await vscode.commands.executeCommand(choice.command, ...choice.args);
}

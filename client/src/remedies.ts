// Carries out the next steps that no other command does, and tells of a wrong config.
import * as vscode from "vscode";
import { fetchCommand, stepFor } from "./nextSteps";
import { complain } from "./notify";
import type { RepositoryStatus } from "./protocol";
import { setForWorkspace } from "./settings";
import { nameOf, type Store } from "./store";

const WINDOWS = [
  { label: "1 year", days: 365 },
  { label: "2 years", days: 730 },
  { label: "5 years", days: 1825 },
  { label: "The default", description: "that of .fixlens.toml, else 6 months", days: undefined },
];

export async function chooseWindow(): Promise<void> {
  const choice = await vscode.window.showQuickPick(WINDOWS, { placeHolder: "How far back should fixes count?" });
  if (choice) await setForWorkspace("window", choice.days);
}

/** fixlens never fetches: the command waits in a terminal until the user presses Enter. */
export function typeFetchCommand(repository: RepositoryStatus): void {
  const command = fetchCommand(repository);
  if (!command) return;
  const terminal = vscode.window.createTerminal({
    name: `Fetch ${nameOf(repository)}`,
    cwd: vscode.Uri.parse(repository.root),
    message: "fixlens: press Enter to fetch the rest of the history. The counts follow by themselves.",
  });
  terminal.show();
  terminal.sendText(command, false);
}

/** One message for each mistake, however often the status repeats it. */
export function reportWrongConfigs(store: Store): vscode.Disposable {
  let reported = new Set<string>();
  return store.onDidChange(() => {
    const current = new Set<string>();
    for (const repository of store.repositories) {
      const notice = repository.notices.find(({ kind }) => kind === "wrong_config");
      if (!notice) continue;
      current.add(notice.message);
      if (!reported.has(notice.message)) complain(notice.message, [stepFor(notice.kind, repository)]);
    }
    reported = current;
  });
}

// "Count a Commit as a Fix": picks a commit that was missed, for the server to add to the config.
import * as vscode from "vscode";
import { serverCommands, uncountedRequest } from "./protocol";
import type { Server } from "./server";
import { joined, shortHash, withoutIcons } from "./wording";

const TITLE = "Count a Commit as a Fix";

interface Row extends vscode.QuickPickItem {
  commit: string;
}

export async function countCommitAsFix(server: Server, uri: string): Promise<void> {
  const progress = { location: vscode.ProgressLocation.Window, title: "fixlens: reading the file's commits" };
  const { commits } = await vscode.window.withProgress(progress, () => server.request(uncountedRequest, { uri }));
  const rows = commits.map(({ commit, subject, age }) => ({
    label: withoutIcons(subject),
    description: joined(age, shortHash(commit)),
    commit,
  }));
  const commit = await pickOrTypeCommit(rows);
  if (commit) await server.execute(serverCommands.countAsFix, { uri, commit });
}

function pickOrTypeCommit(rows: Row[]): Promise<string | undefined> {
  const picker = vscode.window.createQuickPick<Row>();
  picker.title = TITLE;
  picker.placeholder =
    rows.length > 0
      ? "Pick a recent commit of this file that is not counted, or type a hash"
      : "This file has no recent commit that is not counted. Type a hash";
  picker.matchOnDescription = true;
  picker.items = rows;
  picker.onDidChangeValue((value) => {
    picker.items = [...rows, ...rowsForHash(value.trim())];
  });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      const [row] = picker.selectedItems;
      if (!row) return;
      resolve(row.commit);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}

/** One row if the text could be a hash, else none. */
function rowsForHash(text: string): Row[] {
  if (!/^[0-9a-f]{4,64}$/i.test(text)) return [];
  return [{ label: "The commit with this hash", description: text, commit: text, alwaysShow: true }];
}

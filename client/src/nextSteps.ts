// The next step out of each empty or incomplete state. The view's welcome texts, in package.json, offer the same ones.
import type { NoticeKind, RepositoryStatus } from "./protocol";

export interface NextStep {
  /** The text of its button. */
  title: string;
  command: string;
  /** The commands that act on one repository are given it, and ask for it otherwise. */
  arguments?: [{ repository: RepositoryStatus }];
}

interface Remedy {
  /** The text of its row in the tree: the cause, and what a click does. */
  label: string;
  icon: string;
  step: NextStep;
}

export const OPEN_FOLDER: NextStep = { title: "Open Folder", command: "vscode.openFolder" };
export const RESTART: NextStep = { title: "Restart Server", command: "fixlens.restart" };
export const SHOW_LOG: NextStep = { title: "Show Log", command: "fixlens.showLog" };
export const CHOOSE_WINDOW: NextStep = { title: "Choose a Longer Window", command: "fixlens.chooseWindow" };
export const PICK_FILE: NextStep = { title: "Go to Fixed File", command: "fixlens.pickFile" };
const COUNT_AS_OF_TIP: NextStep = { title: "Count as of the Newest Commit", command: "fixlens.countAsOfTip" };
const FETCH: NextStep = { title: "Type the Fetch Command", command: "fixlens.typeFetchCommand" };
const OPEN_CONFIG: NextStep = { title: "Open .fixlens.toml", command: "fixlens.openConfig" };
const SOURCE_CONTROL: NextStep = { title: "Open Source Control", command: "workbench.view.scm" };

export const REMEDIES: Record<NoticeKind, Remedy> = {
  folder_gone: { label: "Gone: open another folder", icon: "folder-opened", step: OPEN_FOLDER },
  no_repository: { label: "No git: open another folder", icon: "folder-opened", step: OPEN_FOLDER },
  more_repositories: { label: "More repositories: open one", icon: "folder-opened", step: OPEN_FOLDER },
  unreadable: { label: "Unreadable: show the log", icon: "error", step: SHOW_LOG },
  wrong_config: { label: "Wrong config: open it", icon: "warning", step: OPEN_CONFIG },
  no_commits: { label: "No commit: open Source Control", icon: "source-control", step: SOURCE_CONTROL },
  dormant: { label: "Dormant: count as of its newest commit", icon: "history", step: COUNT_AS_OF_TIP },
  quiet: { label: "Quiet: count as of its newest commit", icon: "history", step: COUNT_AS_OF_TIP },
  shallow: { label: "Shallow clone: fetch the rest...", icon: "cloud-download", step: FETCH },
  partial: { label: "Partial clone: fetch the rest...", icon: "cloud-download", step: FETCH },
  no_fixes: { label: "No fixes: choose a longer window...", icon: "calendar", step: CHOOSE_WINDOW },
};

export function stepFor(kind: NoticeKind, repository: RepositoryStatus): NextStep {
  const { step } = REMEDIES[kind];
  return step === FETCH || step === OPEN_CONFIG ? { ...step, arguments: [{ repository }] } : step;
}

/** The steps for the notices of these repositories, each once. */
export function stepsFor(repositories: RepositoryStatus[]): NextStep[] {
  if (repositories.length === 0) return [OPEN_FOLDER];
  const steps = new Map<string, NextStep>();
  for (const repository of repositories) {
    for (const { kind } of repository.notices) {
      const step = stepFor(kind, repository);
      if (!steps.has(step.command)) steps.set(step.command, step);
    }
  }
  return [...steps.values()];
}

export function hasNotice(repository: RepositoryStatus, kind: NoticeKind): boolean {
  return repository.notices.some((notice) => notice.kind === kind);
}

/** The git command that brings what this clone lacks, if it lacks anything. */
export function fetchCommand(repository: RepositoryStatus): string | undefined {
  if (hasNotice(repository, "shallow")) return "git fetch --unshallow";
  if (hasNotice(repository, "partial")) return "git fetch --refetch --no-filter";
  return undefined;
}

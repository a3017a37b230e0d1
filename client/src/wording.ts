// The few phrases that the client words itself; whole sentences come from the server.
import { hasNotice, type NextStep, RESTART, SHOW_LOG, stepsFor } from "./nextSteps";
import type { ListedFile, NoticeKind, RepositoryStatus } from "./protocol";

export function plural(count: number, one: string, many: string): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** Takes the age with the count, so that no surface can show one without the other. */
export function countAndAge(fixed: { fix_count: number; recency: string }): string {
  return `${plural(fixed.fix_count, "fix", "fixes")} · ${fixed.recency}`;
}

export function asOf(repository: RepositoryStatus | undefined): string | undefined {
  return repository?.as_of ? `as of ${repository.as_of}` : undefined;
}

export function joined(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** A badge holds two characters, and a cut number would be a wrong one. */
export function badge(count: number): string {
  return count > 99 ? "++" : String(count);
}

export function shortHash(commit: string): string {
  return commit.slice(0, 10);
}

/** Notifications and view messages turn `[text](target)` into a link, which may run a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** Quick picks turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export type Health = { kind: "starting" } | { kind: "running" } | { kind: "failed"; reason: string };

export interface Summary {
  state: "failed" | "indexing" | "unavailable" | "stale" | "ready";
  text: string;
  detail: string;
  /** What the user can do about it. */
  steps: NextStep[];
}

/** The notices that make a number too low or wrong, and so must stand beside it. */
const CAVEATS: [NoticeKind, string][] = [
  ["wrong_config", "wrong config"],
  ["shallow", "shallow clone"],
  ["partial", "partial clone"],
];

/** The state of the given repositories in a few words, or of one file in them. */
export function summarize(
  health: Health,
  repositories: RepositoryStatus[],
  file?: ListedFile,
  nameOf = (repository: RepositoryStatus): string => repository.root,
): Summary {
  if (health.kind === "failed") {
    return { state: "failed", text: "$(error) fixlens", detail: health.reason, steps: [RESTART, SHOW_LOG] };
  }
  const detail = repositories
    .map((repository) => (repositories.length > 1 ? `${nameOf(repository)}: ` : "") + explanation(repository))
    .join("\n");
  if (health.kind === "starting" || repositories.some((repository) => repository.state === "indexing")) {
    const text = "$(sync~spin) fixlens: indexing";
    return { state: "indexing", text, detail: detail || "Reading git history.", steps: [] };
  }
  const steps = stepsFor(repositories);
  const ready = repositories.filter((repository) => repository.state === "ready");
  if (ready.length === 0) {
    const why = detail || "Open a folder or a file of a git repository to see its fixes.";
    return { state: "unavailable", text: "$(circle-slash) fixlens", detail: why, steps };
  }
  if (ready.every((repository) => repository.stale)) {
    return { state: "stale", text: "$(history) No recent history", detail, steps };
  }
  if (file) {
    const text = `$(${file.bug_magnet ? "magnet" : "bug"}) ${joined(countAndAge(file), caveats(ready))}`;
    const notes = ready.filter((repository) => repository.notices.length > 0).map(explanation);
    return { state: "ready", text, detail: [file.line, ...notes].join("\n"), steps };
  }
  return { state: "ready", text: `$(bug) ${joined(totals(ready), caveats(ready))}`, detail, steps };
}

/** The server's sentences on a repository's counts, and on its config if that is wrong. */
function explanation(repository: RepositoryStatus): string {
  const wrongConfig = repository.notices.find((notice) => notice.kind === "wrong_config");
  return wrongConfig ? `${repository.message} ${wrongConfig.message}` : repository.message;
}

/** What must be known to read the counts of these repositories. */
function caveats(repositories: RepositoryStatus[]): string {
  const parts = repositories.map(asOf);
  const quiet = repositories.filter((repository) => repository.quiet_since);
  // Beside a total that includes an active repository, the date would seem to be that one's too.
  if (quiet.length === repositories.length) parts.push(...quiet.map(lastCommit));
  else if (quiet.length > 0) parts.push(plural(quiet.length, "quiet repository", "quiet repositories"));
  for (const [kind, words] of CAVEATS) {
    if (repositories.some((repository) => hasNotice(repository, kind))) parts.push(words);
  }
  return [...new Set(parts)].filter(Boolean).join(", ");
}

export function lastCommit(repository: RepositoryStatus): string | undefined {
  return repository.quiet_since ? `last commit ${repository.quiet_since}` : undefined;
}

export function totals(repositories: RepositoryStatus[]): string {
  const fixes = repositories.reduce((sum, repository) => sum + repository.fixes, 0);
  const files = repositories.reduce((sum, repository) => sum + repository.files, 0);
  return fixes === 0 ? "No recent fixes" : `${plural(fixes, "fix", "fixes")} in ${plural(files, "file", "files")}`;
}

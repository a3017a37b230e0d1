// The few phrases that the client words itself; whole sentences come from the server.
import type { ListedFile, RepositoryStatus } from "./protocol";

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
}

/** The state of the given repositories in a few words, or of one file in them. */
export function summarize(health: Health, repositories: RepositoryStatus[], file?: ListedFile): Summary {
  if (health.kind === "failed") return { state: "failed", text: "$(error) fixlens", detail: health.reason };
  const detail = repositories.map((repository) => repository.message).join("\n");
  if (health.kind === "starting" || repositories.some((repository) => repository.state === "indexing")) {
    return { state: "indexing", text: "$(sync~spin) fixlens: indexing", detail: detail || "Reading git history." };
  }
  const ready = repositories.filter((repository) => repository.state === "ready");
  if (ready.length === 0) {
    const why = detail || "Open a folder or a file of a git repository to see its fixes.";
    return { state: "unavailable", text: "$(circle-slash) fixlens", detail: why };
  }
  if (ready.every((repository) => repository.stale)) {
    return { state: "stale", text: "$(history) No recent history", detail };
  }
  const quiet = ready.filter((repository) => repository.quiet_since);
  const moments = [...ready.map(asOf), ...quiet.map((repository) => `last commit ${repository.quiet_since ?? ""}`)];
  const moment = [...new Set(moments)].filter(Boolean).join(", ");
  if (file) {
    const text = `$(${file.bug_magnet ? "magnet" : "bug"}) ${joined(countAndAge(file), moment)}`;
    return { state: "ready", text, detail: [file.line, ...quiet.map((it) => it.message)].join("\n") };
  }
  return { state: "ready", text: `$(bug) ${joined(totals(ready), moment)}`, detail };
}

export function totals(repositories: RepositoryStatus[]): string {
  const fixes = repositories.reduce((sum, repository) => sum + repository.fixes, 0);
  const files = repositories.reduce((sum, repository) => sum + repository.files, 0);
  return fixes === 0 ? "No recent fixes" : `${plural(fixes, "fix", "fixes")} in ${plural(files, "file", "files")}`;
}

// Generated from the Rust types of `lsp::protocol::extensions` by `npm run generate`. Do not edit.

export type Payload =
  | CommandArgument
  | StatusParams
  | FileList
  | FileFixes
  | FixDiff
  | BlobParams
  | UncountedCommits
  | ReportParams
  | ReportPage
  | CurrentFileParams
  | LocateParams
  | LocatedSymbol
  | SearchParams
  | SearchResults;
export type Readiness = "indexing" | "ready" | "unavailable";
/**
 * `dormant` means that all history is older than the window, and `quiet` that the newest commit
 * is in it, but old enough to bend the counts.
 */
export type NoticeKind =
  | "folder_gone"
  | "no_repository"
  | "more_repositories"
  | "unreadable"
  | "wrong_config"
  | "no_commits"
  | "dormant"
  | "quiet"
  | "shallow"
  | "partial"
  | "no_fixes";
/**
 * Whole days between an event and the as-of moment. In JSON it is that number.
 */
export type Age = number;
export type LinkKind = "commit" | "pull_request" | "issue";
export type Kind =
  | ("function" | "method" | "macro" | "class" | "struct" | "enum" | "interface" | "trait" | "module" | "type")
  | "extension"
  | "scope";
/**
 * The qualified name, such as `Cart.add`. An overload also has the hash of its signature, as in
 * `Cart.add@5c0f1d9e`. If that is shared too, as under two `#ifdef`s, the second is
 * `Cart.add@5c0f1d9e.2`.
 */
export type SymbolKey = string;

/**
 * The argument of each command, and of `fixlens/fixDiff`.
 */
export interface CommandArgument {
  uri: string;
  /**
   * The `key` of a fixed function. It overrules `line`, which any edit can outdate.
   */
  symbol?: string;
  /**
   * From 0. It names the fixed function there instead of the whole file.
   */
  line?: number;
  character?: number;
  /**
   * The hash of one fix, or its start.
   */
  commit?: string;
  /**
   * One of the fix's links as the fix history names it, such as "pull request #12".
   */
  link?: string;
}
/**
 * The parameters of `fixlens/status`.
 */
export interface StatusParams {
  /**
   * Each repository, and each workspace folder that has none or too many.
   */
  repositories: RepositoryStatus[];
}
export interface RepositoryStatus {
  root: string;
  state: Readiness;
  /**
   * One sentence; also why nothing shows.
   */
  message: string;
  fixes: number;
  files: number;
  magnets: number;
  /**
   * All history is older than the window.
   */
  stale: boolean;
  /**
   * The day of the newest commit, if that is old enough to bend the counts.
   */
  quiet_since: string | null;
  /**
   * The last day of the window, unless that is today.
   */
  as_of: string | null;
  /**
   * Changes with the head, the config, the settings and the day: whatever is drawn from the
   * counts is then out of date.
   */
  revision?: string;
  /**
   * What keeps the counts empty or incomplete, the weightiest first.
   */
  notices: Notice[];
}
export interface Notice {
  kind: NoticeKind;
  /**
   * The cause and, where there is one, the remedy.
   */
  message: string;
}
/**
 * The result of `fixlens/files`.
 */
export interface FileList {
  /**
   * Every fixed file of every repository, by mass.
   */
  files: ListedFile[];
}
/**
 * A file's JSON fields, to be flattened into an object; zeros and nulls without a fix.
 */
export interface ListedFile {
  uri: string;
  root: string;
  path: string;
  /**
   * The sentence that every surface shows for this file.
   */
  line: string;
  last_fix: string;
  /**
   * That age as it follows a count: "last 2 weeks ago" or "most recently today".
   */
  recency: string;
  fix_count: number;
  fix_mass: number;
  last_fix_days_ago: Age | null;
  last_fix_at: string | null;
  bug_magnet: boolean;
}
/**
 * The result of `fixlens/file` for a fixed file. For any other it is null.
 */
export interface FileFixes {
  /**
   * Newest first.
   */
  fixes: ListedFix[];
  symbols: ListedSymbol[];
}
export interface ListedFix {
  commit: string;
  date: string;
  subject: string;
  age: string;
  links: Link[];
}
export interface Link {
  kind: LinkKind;
  /**
   * A short hash, or a number such as `#12`.
   */
  label: string;
  /**
   * Always `http` or `https`, and free of credentials, quotes and spaces.
   */
  url: string;
}
export interface ListedSymbol {
  /**
   * Names it in commands, wherever edits move it.
   */
  key: string;
  name: string;
  qualified_name: string;
  /**
   * The qualified name as the language writes it.
   */
  display_name: string;
  kind: Kind;
  /**
   * From 1, in the text that the editor has.
   */
  line: number;
  fix_count: number;
  last_fix: string;
  /**
   * That age as it follows a count: "last 2 weeks ago" or "most recently today".
   */
  recency: string;
  /**
   * The commits of those of the file's fixes that changed it.
   */
  fixes: string[];
}
/**
 * The result of `fixlens/fixDiff`.
 */
export interface FixDiff {
  title: string;
  before: FixDiffSide;
  after: FixDiffSide;
  /**
   * The first changed line, from 0, in `after`.
   */
  line: number;
}
export interface FixDiffSide {
  path: string;
  /**
   * Null if the file did not exist. `fixlens/blob` gives its text again.
   */
  blob: string | null;
  text: string;
}
/**
 * The parameters of `fixlens/blob`, whose result is the text of one side of a diff.
 */
export interface BlobParams {
  /**
   * Any file of the repository. It need not exist.
   */
  uri: string;
  /**
   * The path that the blob had, which decides how it is decoded.
   */
  path: string;
  blob: string | null;
}
/**
 * The result of `fixlens/uncounted`.
 */
export interface UncountedCommits {
  /**
   * The commits of the window that changed the file and are not counted as fixes, newest first.
   */
  commits: UncountedCommit[];
}
export interface UncountedCommit {
  commit: string;
  subject: string;
  age: string;
}
/**
 * The parameters of `fixlens/report`.
 */
export interface ReportParams {
  root: string;
}
/**
 * The result of `fixlens/report`.
 */
export interface ReportPage {
  html: string;
}
/**
 * The parameters of `fixlens/currentFile`, whose result is a URI.
 */
export interface CurrentFileParams {
  root: string;
  /**
   * At the head.
   */
  path: string;
}
/**
 * The parameters of `fixlens/locate`.
 */
export interface LocateParams {
  /**
   * It tells the language.
   */
  path: string;
  /**
   * The file as the editor has it now.
   */
  text: string;
  key: SymbolKey;
}
/**
 * The result of `fixlens/locate`, which is null if the function is gone.
 */
export interface LocatedSymbol {
  /**
   * The line of its name, from 0.
   */
  line: number;
}
/**
 * The parameters of `fixlens/search`.
 */
export interface SearchParams {
  root: string;
  /**
   * Words, an error message or a stack trace.
   */
  text: string;
  /**
   * Also fixes older than three years.
   */
  all: boolean;
}
/**
 * The result of `fixlens/search`.
 */
export interface SearchResults {
  /**
   * The most similar first.
   */
  fixes: FoundFix[];
  /**
   * The places to look first.
   */
  files: FoundFile[];
  /**
   * A sentence if the clone lacks part of the history.
   */
  warning: string | null;
}
export interface FoundFix {
  commit: string;
  subject: string;
  age: string;
  explanation: string | null;
  /**
   * Those of its files that still exist. `fixlens/fixDiff` gives the diff of each.
   */
  files: FoundFile[];
}
export interface FoundFile {
  uri: string;
  path: string;
}

// What the client and `fixlens lsp` say to each other beyond plain LSP.
import { NotificationType, RequestType } from "vscode-languageclient/node";

export interface Repository {
  root: string;
  state: "indexing" | "ready" | "unavailable";
  /** One sentence; also why nothing shows. */
  message: string;
  fixes: number;
  files: number;
  magnets: number;
  as_of: string | null;
  /** All history is older than the window. */
  stale: boolean;
}

export interface FixedFile {
  uri: string;
  root: string;
  path: string;
  /** The sentence that every surface shows for this file. */
  line: string;
  fix_count: number;
  fix_mass: number;
  last_fix_days_ago: number;
  last_fix: string;
  bug_magnet: boolean;
}

export interface Link {
  kind: "commit" | "pull_request" | "issue";
  label: string;
  url: string;
}

export interface Fix {
  commit: string;
  date: string;
  subject: string;
  age: string;
  links: Link[];
}

export interface FixedSymbol {
  name: string;
  qualified_name: string;
  kind: string;
  /** From 1. */
  line: number;
  fix_count: number;
  last_fix: string;
  fixes: string[];
}

export interface FileHistory {
  fixes: Fix[];
  symbols: FixedSymbol[];
}

/** A file, or with `line` (from 0) the fixed function there. */
export interface Place {
  uri: string;
  line?: number;
}

export interface FixAt extends Place {
  commit: string;
}

export interface FixDiff {
  title: string;
  before: { path: string; text: string };
  after: { path: string; text: string };
  /** From 0, in `after`. */
  line: number;
}

export const statusNotification = new NotificationType<{ repositories: Repository[] }>("fixlens/status");
export const filesRequest = new RequestType<object, { files: FixedFile[] }, void>("fixlens/files");
export const fileRequest = new RequestType<{ uri: string }, FileHistory | null, void>("fixlens/file");
export const fixDiffRequest = new RequestType<FixAt, FixDiff, void>("fixlens/fixDiff");
export const reportRequest = new RequestType<{ root: string }, { html: string }, void>("fixlens/report");

/** Commands that the server executes. */
export const serverCommands = {
  showHistory: "fixlens.showHistory",
  showFix: "fixlens.showFix",
  notAFix: "fixlens.notAFix",
} as const;

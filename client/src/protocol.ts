// What the client and `fixlens lsp` say to each other beyond plain LSP.
import { NotificationType, RequestType } from "vscode-languageclient/node";
import type {
  BlobParams,
  CommandArgument,
  CurrentFileParams,
  FileFixes,
  FileList,
  FixDiff,
  LocatedSymbol,
  LocateParams,
  ReportPage,
  ReportParams,
  SearchParams,
  SearchResults,
  StatusParams,
  UncountedCommits,
} from "./payloads";

export type * from "./payloads";

/** A file, or one of its fixed functions: by its key, or by the `line` (from 0) that the cursor is on just now. */
export type Place = Pick<CommandArgument, "uri" | "symbol" | "line">;

/** One fix of such a place. */
export type FixAt = Place & Required<Pick<CommandArgument, "commit">>;

export const statusNotification = new NotificationType<StatusParams>("fixlens/status");
export const filesRequest = new RequestType<object, FileList, void>("fixlens/files");
export const fileRequest = new RequestType<{ uri: string }, FileFixes | null, void>("fixlens/file");
export const fixDiffRequest = new RequestType<FixAt, FixDiff, void>("fixlens/fixDiff");
export const blobRequest = new RequestType<BlobParams, string, void>("fixlens/blob");
export const uncountedRequest = new RequestType<{ uri: string }, UncountedCommits, void>("fixlens/uncounted");
export const reportRequest = new RequestType<ReportParams, ReportPage, void>("fixlens/report");
export const currentFileRequest = new RequestType<CurrentFileParams, string, void>("fixlens/currentFile");
export const locateRequest = new RequestType<LocateParams, LocatedSymbol | null, void>("fixlens/locate");
export const searchRequest = new RequestType<SearchParams, SearchResults, void>("fixlens/search");

/** Commands that the server executes. */
export const serverCommands = {
  showHistory: "fixlens.showHistory",
  showFix: "fixlens.showFix",
  notAFix: "fixlens.notAFix",
  countAsFix: "fixlens.countAsFix",
} as const;

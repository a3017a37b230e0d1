// Connects the server's log to the output channel: the channel's level goes in, and lines come out at theirs.
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";

const LEVEL_NAMES: Record<vscode.LogLevel, string> = {
  [vscode.LogLevel.Off]: "off",
  [vscode.LogLevel.Trace]: "trace",
  [vscode.LogLevel.Debug]: "debug",
  [vscode.LogLevel.Info]: "info",
  [vscode.LogLevel.Warning]: "warn",
  [vscode.LogLevel.Error]: "error",
};

/** Such as `2026-03-02T10:00:00.000000Z  INFO fixlens::lsp: the editor has left`. */
const LOG_LINE = /^\S+ +(TRACE|DEBUG|INFO|WARN|ERROR) (?:fixlens::)?(.*)$/;

type LogMethod = "trace" | "debug" | "info" | "warn" | "error";

/** The server's environment. A `FIXLENS_LOG` that the user has set comes before the channel's level. */
export function withLogLevel(env: NodeJS.ProcessEnv, level: vscode.LogLevel): NodeJS.ProcessEnv {
  return { FIXLENS_LOG: `fixlens=${LEVEL_NAMES[level]}`, ...env };
}

/** The channel adds the time and the level itself. Any other output, such as a backtrace, is an error. */
export function forwardLog(output: Readable, channel: vscode.LogOutputChannel): void {
  createInterface({ input: output, crlfDelay: Infinity }).on("line", (line) => {
    const [, level = "ERROR", message = line] = LOG_LINE.exec(line) ?? [];
    channel[level.toLowerCase() as LogMethod](message);
  });
}

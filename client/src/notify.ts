// Popups, in which repository text stays text.
import * as vscode from "vscode";
import { messageOf, withoutLinks } from "./wording";

export function inform(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(`fixlens: ${message}`));
}

/** Wraps something the user asked for, so that a failure is one line that names its cause. */
export function reportingErrors<Args extends unknown[]>(
  action: (...args: Args) => unknown,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    try {
      await action(...args);
    } catch (error) {
      void vscode.window.showErrorMessage(withoutLinks(`fixlens: ${messageOf(error)}`));
    }
  };
}

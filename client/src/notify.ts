// Popups, in which repository text stays text.
import * as vscode from "vscode";
import type { NextStep } from "./nextSteps";
import { messageOf, withoutLinks } from "./wording";

export function inform(message: string, steps: NextStep[] = []): void {
  void vscode.window.showInformationMessage(withoutLinks(`fixlens: ${message}`), ...steps).then(take);
}

export function complain(message: string, steps: NextStep[]): void {
  void vscode.window.showErrorMessage(withoutLinks(`fixlens: ${message}`), ...steps).then(take);
}

async function take(step: NextStep | undefined): Promise<void> {
  if (step) await vscode.commands.executeCommand(step.command, ...(step.arguments ?? []));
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

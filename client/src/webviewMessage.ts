// Checks what the dashboard page asks of the editor.

export interface OpenRequest {
  segments: string[];
  /** From 0. */
  line: number;
}

/** The page shows repository text, so it may open files inside the repository and nothing else. */
export function parseOpenRequest(message: unknown): OpenRequest | undefined {
  if (typeof message !== "object" || message === null) return undefined;
  const { type, path, line } = message as Record<string, unknown>;
  if (type !== "open" || typeof path !== "string") return undefined;
  if (path.split(/[/\\]/).some((segment) => segment === "" || segment === "..")) return undefined;
  const valid = typeof line === "number" && Number.isInteger(line) && line > 0;
  return { segments: path.split("/"), line: valid ? line - 1 : 0 };
}

// Checks what the dashboard page asks of the editor.

export interface OpenRequest {
  segments: string[];
  /** From 0. */
  line: number;
  /** The function that was on that line when the page was drawn. */
  symbol?: { key: string; name: string };
}

/** The page shows repository text, so it may open files inside the repository and nothing else. */
export function parseOpenRequest(message: unknown): OpenRequest | undefined {
  if (typeof message !== "object" || message === null) return undefined;
  const { type, path, line, key, name } = message as Record<string, unknown>;
  if (type !== "open" || typeof path !== "string") return undefined;
  if (path.split(/[/\\]/).some((segment) => segment === "" || segment === "..")) return undefined;
  const valid = typeof line === "number" && Number.isInteger(line) && line > 0;
  const request: OpenRequest = { segments: path.split("/"), line: valid ? line - 1 : 0 };
  if (typeof key === "string" && key && typeof name === "string") request.symbol = { key, name };
  return request;
}

/** The repository of a page, from the state that VS Code kept of it. */
export function rootOfState(state: unknown): string | undefined {
  if (typeof state !== "object" || state === null) return undefined;
  const { root } = state as Record<string, unknown>;
  return typeof root === "string" ? root : undefined;
}

// What VS Code gives the dashboard page when it runs in a webview. In a browser the function does not exist.
declare function acquireVsCodeApi(): {
  /** `path` is relative to the repository root, and `line` counts from 1. A function has a `key` and a `name`. */
  postMessage(message: { type: "open"; path: string; line: number; key?: string; name?: string }): void;
  getState(): object | undefined;
  setState(state: unknown): void;
};

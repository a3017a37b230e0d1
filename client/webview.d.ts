// What VS Code gives the dashboard page when it runs in a webview. In a browser the function does not exist.
declare function acquireVsCodeApi(): {
  /** `path` is relative to the repository root, and `line` counts from 1. */
  postMessage(message: { type: "open"; path: string; line: number }): void;
  getState(): unknown;
  setState(state: unknown): void;
};

// A terminal in which a test presses keys and reads the screen.
import assert from "node:assert/strict";
import { run } from "../../scripts/lib/process.mjs";
import { eventually } from "../support/eventually.mjs";

/**
 * @param {import("../support/sandbox.mjs").Sandbox} sandbox
 * @param {string} folder where its program starts
 */
export function terminal(sandbox, folder) {
  // A socket of its own keeps the test away from the user's tmux.
  const tmux = (/** @type {string[]} */ ...args) =>
    run("tmux", ["-u", "-f", "/dev/null", "-S", sandbox.path("tmux.sock"), ...args], {
      cwd: folder,
      env: sandbox.env,
      stdio: "pipe",
    });
  const screen = () => tmux("capture-pane", "-p");
  return {
    start: (/** @type {string[]} */ ...command) => tmux("new-session", "-d", "-x", "220", "-y", "60", ...command),
    close: () => tmux("kill-session"),
    keys: (/** @type {string[]} */ ...names) => tmux("send-keys", ...names),
    screen,
    sees: (/** @type {RegExp} */ pattern) => eventually(() => assert.match(screen(), pattern)),
  };
}

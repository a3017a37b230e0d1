// Waits for an editor to catch up.
import { setTimeout as sleep } from "node:timers/promises";

/** Generous, because it only decides how long a failing test takes. */
export const PATIENCE_MS = Number(process.env.FIXLENS_TEST_PATIENCE ?? 90) * 1000;

/**
 * Repeats `check` until it stops throwing; fails with its last error.
 * @template T
 * @param {() => T | Promise<T>} check
 * @returns {Promise<T>}
 */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(250);
    }
  }
}

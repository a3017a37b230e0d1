// Launches the installed Chromium for a test: the one that CHROMIUM names, else one on PATH.
import { chromium } from "playwright-core";
import { which } from "../../scripts/lib/process.mjs";

export const chromiumPath = process.env.CHROMIUM || which("chromium", "chromium-browser", "google-chrome");

export function launchChromium() {
  if (!chromiumPath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");
  return chromium.launch({
    executablePath: chromiumPath,
    // Tests never use the network, so no name resolves.
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

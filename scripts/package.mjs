// `npm run package`: builds dist/fixlens-VERSION-PLATFORM.vsix with the server inside.
import { installDependencies } from "./lib/dependencies.mjs";
import { main } from "./lib/process.mjs";
import { serverBinary } from "./lib/server.mjs";

await main(async () => {
  installDependencies();
  const { packageExtension } = await import("./lib/vsix.mjs");
  await packageExtension(serverBinary("release"));
});

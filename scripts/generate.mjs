// `npm run generate`: writes the TypeScript types of what the server sends, from the Rust types.
import { installDependencies } from "./lib/dependencies.mjs";
import { main } from "./lib/process.mjs";

await main(async () => {
  installDependencies();
  const { writeTypes } = await import("./lib/types.mjs");
  await writeTypes();
});

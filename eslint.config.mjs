// Lint rules for the client, the scripts, the JavaScript tests and the dashboard's scripts.
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/target/", "dist/", "**/fixtures/"]),
  js.configs.recommended,
  {
    // tsc knows every file's globals, also those that plain scripts share.
    rules: { "no-undef": "off", eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["client/{src,tests}/**/*.ts"],
    extends: [tseslint.configs.strictTypeChecked, tseslint.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
      ],
    },
  },
  {
    files: ["server/dashboard/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      // The page joins these scripts, so a top-level name may be used by another file.
      "no-unused-vars": ["error", { vars: "local" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Repository text must stay text: build nodes and set textContent.",
        })),
      ],
    },
  },
);

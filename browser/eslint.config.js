import js from "@eslint/js";
import globals from "globals";

// Paths start at the root of the repository, where `npm run lint` runs ESLint.
export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  // The tests also hold functions that run in the page.
  { files: ["browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

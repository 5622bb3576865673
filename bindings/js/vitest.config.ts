import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    execArgv: ["--expose-gc"],
    // Chromium starts slowly on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Node.js itself is to load the package, as it does for a user.
    server: { deps: { external: [/bindings\/js\/dist\//] } },
  },
});

import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL("..", import.meta.url));

export default defineConfig({
  root,
  resolve: {
    alias: [
      { find: /^thetahat\/autodiff$/, replacement: `${root}packages/inference/src/autodiff-entry.ts` },
      { find: /^thetahat\/data$/, replacement: `${root}packages/data/src/public-entry.ts` },
      { find: /^@?thetahat\/(\w+)$/, replacement: `${root}packages/$1/src/index.ts` },
      { find: /^thetahat$/, replacement: `${root}packages/inference/src/public-entry.ts` },
    ],
  },
  test: {
    include: ["packages/*/src/**/*.test.ts", "test/**/*.test.ts"],
    // No test changes a module's state, so loading the sources once a worker is safe and much quicker.
    isolate: false,
    // By default a core is left idle, which on two cores nearly doubles the time.
    maxWorkers: "100%",
    // Fits make many short-lived arrays, which a larger young generation collects less often.
    execArgv: ["--max-semi-space-size=64"],
    allowOnly: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

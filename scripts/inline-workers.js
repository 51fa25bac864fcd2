// A worker's script is carried as text, since an application's bundler would leave a separate file behind.
import { dirname, join } from "node:path";
import { build } from "esbuild";

/** An esbuild plugin that fills each `worker-source.ts` with the bundle of the `worker.ts` beside it. */
export const inlineWorkers = {
  name: "inline-workers",
  setup({ onLoad, initialOptions: { absWorkingDir, alias, target } }) {
    onLoad({ filter: /[\\/]worker-source\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        absWorkingDir,
        alias,
        target,
        entryPoints: [join(dirname(path), "worker.ts")],
        bundle: true,
        format: "iife",
        minify: true,
        legalComments: "none",
        write: false,
        plugins: [inlineWorkers],
        logLevel: "error",
      });
      return { contents: `export const workerSource = ${JSON.stringify(outputFiles[0].text)};` };
    });
  },
};

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const cliPath = process.env.THETAHAT_CLI ?? fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Builds the playground beside the command, once for all the test files. */
export async function setup() {
  const { buildPlayground } = await import("../../scripts/build-playground.js");
  await buildPlayground(join(dirname(cliPath), "playground"));
}

// Runs the command from a checkout, in the same process as the check that its build is fresh.
import "./fresh-build.js";
import { fileURLToPath } from "node:url";

if (process.argv[2] === "playground") {
  const { buildPlayground } = await import("./build-playground.js");
  await buildPlayground(fileURLToPath(new URL("../dist/playground", import.meta.url)));
}
// npm runs a script in the package's folder, but the user's paths start from their own.
if (process.env.npm_lifecycle_event === "thetahat") process.chdir(process.env.INIT_CWD ?? ".");
await import("../dist/cli.js");

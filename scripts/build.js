// Bundles the public entries and the command: `node scripts/build.js [FOLDER] [--types] [--playground]`.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { inlineWorkers } from "./inline-workers.js";
import { noticesFor } from "./notices.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const [folder] = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
const destination = folder ? resolve(folder) : join(root, "dist");
// A command that is running meanwhile never sees half a build.
const staging = `${destination}.${process.pid}`;

/** Each public entry's source is the file that its types are made from. */
const entries = Object.fromEntries(
  Object.values(manifest.exports)
    .filter((entry) => entry.types)
    .map(({ types, default: file }) => [
      file.slice("./dist/".length, -".js".length),
      types.replace("./dist/types/", "packages/").replace(".d.ts", ".ts"),
    ]),
);
const packages = readdirSync(join(root, "packages")).filter((name) => !name.includes("."));

function writeTypes() {
  const types = join(staging, "types");
  // Without checks, a bridge's types can be written where its library is not installed.
  execFileSync(
    process.execPath,
    [
      join(root, "node_modules/typescript/bin/tsc"),
      "-p",
      "packages",
      "--noCheck",
      "--emitDeclarationOnly",
      "--outDir",
      types,
    ],
    { cwd: root, stdio: ["ignore", 2, 2] },
  );
  for (const file of readdirSync(types, { recursive: true }).filter((name) => name.endsWith(".d.ts"))) {
    const path = join(types, file);
    const toRoot = relative(dirname(path), types).replaceAll("\\", "/");
    const text = readFileSync(path, "utf8")
      .replace(/"@thetahat\/(\w+)"/g, `"${toRoot}/$1/src/index.js"`)
      .replace(/(from "\.[^"]*|import\("\.[^"]*)\.ts"/g, '$1.js"');
    writeFileSync(path, text);
  }
}

try {
  mkdirSync(staging, { recursive: true });
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: {
      ...entries,
      cli: "packages/cli/src/main.ts",
      "thetahat-levels": "packages/inference/src/fit/level-worker.ts",
    },
    outdir: staging,
    bundle: true,
    splitting: true,
    format: "esm",
    // The libraries' browser builds need nothing of Node's, so one bundle serves both.
    platform: "browser",
    target: "es2023",
    minifyWhitespace: true,
    minifySyntax: true,
    // Node prints the whole line of an uncaught error.
    lineLimit: 200,
    plugins: [inlineWorkers],
    legalComments: "eof",
    metafile: true,
    external: ["node:*", ...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })],
    alias: Object.fromEntries(packages.map((name) => [`@thetahat/${name}`, `./packages/${name}/src/index.ts`])),
    logLevel: "error",
  });
  chmodSync(join(staging, "cli.js"), 0o755);
  writeFileSync(join(staging, "THIRD-PARTY-NOTICES.txt"), noticesFor(metafile, root));
  if (process.argv.includes("--types")) writeTypes();
  if (process.argv.includes("--playground"))
    await (await import("./build-playground.js")).buildPlayground(join(staging, "playground"));
  rmSync(destination, { recursive: true, force: true });
  renameSync(staging, destination);
} finally {
  rmSync(staging, { recursive: true, force: true });
}

// Installs the package as a user would, from a tarball and from git, into scratch projects outside the checkout, and uses it.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const pinned = (names) => names.map((name) => `${name}@${manifest.devDependencies[name]}`);
const entries = Object.keys(manifest.exports)
  .filter((path) => manifest.exports[path].types)
  .map((path) => manifest.name + path.slice(1));
const bridges = ["thetahat/mathjs", "thetahat/tfjs"];

const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 26 });
const install = (project, ...what) =>
  run(project, "npm", "install", "--no-audit", "--no-fund", "--loglevel=error", ...what);

function step(name, action) {
  console.log(name);
  return action();
}

function require(holds, message) {
  if (!holds) throw new Error(message);
}

function useCommand(project) {
  const means = ["trial-pandas.csv", "trial.xlsx", "trial-snappy.parquet"].map((file) => {
    cpSync(join(root, "packages/data/src/fixtures", file), join(project, file));
    const output = run(project, "npx", "--no", "--", "thetahat", "fit", "-e", "dose ~ normal(m, 1)", file, "--json");
    return JSON.parse(output).estimates[0].estimate;
  });
  require(Number.isFinite(means[0]) && means.every((mean) => mean === means[0]), `the formats give ${means}`);
}

/** Errors in other libraries' declarations are theirs. */
function checkTypes(project) {
  writeFileSync(
    join(project, "entries.ts"),
    entries.map((entry, i) => `export * as entry${i} from "${entry}";\n`).join(""),
  );
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: "nodenext",
    target: "es2023",
    types: ["node"],
    outDir: "out",
    rootDir: ".",
  };
  writeFileSync(
    join(project, "tsconfig.json"),
    JSON.stringify({ compilerOptions, include: ["entries.ts", "examples"] }),
  );
  try {
    run(project, "npx", "--no", "--", "tsc", "--pretty", "false");
  } catch (error) {
    const errors = error.stdout.split("\n").filter((line) => /error TS\d+/.test(line));
    const ours = errors.filter((line) => !/^node_modules\/(?!thetahat\/)/.test(line));
    require(errors.length && !ours.length, `the types have errors:\n${ours.join("\n") || error.message}`);
  }
}

function check(project, source) {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  step(`Installing ${source}`, () => install(project, source));
  for (const peer of Object.keys(manifest.peerDependencies))
    require(!existsSync(join(project, "node_modules", peer)), `${peer} was installed, though it is optional`);
  for (const file of ["THIRD-PARTY-NOTICES.txt", "playground/index.html"])
    require(existsSync(join(project, "node_modules/thetahat/dist", file)), `dist/${file} is missing`);
  step("  the command, on CSV, xlsx and Parquet", () => useCommand(project));
  step("  the entries that need no peer", () => {
    const imports = entries.filter((entry) => !bridges.includes(entry)).map((entry) => `import "${entry}";`);
    run(project, process.execPath, "--input-type=module", "-e", imports.join(""));
  });

  install(project, ...pinned(["typescript", "@types/node", ...Object.keys(manifest.peerDependencies)]));
  for (const folder of ["examples", "out/examples"])
    cpSync(join(root, "examples"), join(project, folder), { recursive: true });
  step("  the types of every entry and example", () => checkTypes(project));
  const examples = readdirSync(join(root, "examples")).filter((name) => name.endsWith(".ts"));
  for (const name of ["entries.ts", ...examples.map((example) => `examples/${example}`)])
    step(`  ${name}`, () => run(project, process.execPath, join("out", name.replace(/ts$/, "js"))));
}

const scratch = mkdtempSync(join(tmpdir(), "thetahat-install-"));
try {
  step("Packing", () => run(root, "npm", "pack", "--loglevel=error", "--pack-destination", scratch));
  check(join(scratch, "from-tarball"), join(scratch, `${manifest.name}-${manifest.version}.tgz`));
  // This one has only what is committed.
  check(join(scratch, "from-git"), `git+${pathToFileURL(root)}`);
  console.log("Both installs work.");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

// Builds the package when it is packed, or installed from git.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

// From git, npm installs only the root's dependencies, and those that are bundled belong to the workspace's packages.
if (!existsSync("packages/parser/node_modules")) {
  const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
  const flags = "--frozen-lockfile --ignore-scripts --prod=false --config.confirmModulesPurge=false";
  execSync(`npx -y ${packageManager} install ${flags}`, { stdio: ["ignore", 2, 2] });
}

execFileSync(process.execPath, ["scripts/build.js", "--types", "--playground"], { stdio: ["ignore", 2, 2] });

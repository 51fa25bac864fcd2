// Installs the dependencies when they are absent or out of date, so that one command works in a fresh clone.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";

const installedLock = "node_modules/.installed-lock.yaml";
if (!existsSync(installedLock) || !readFileSync(installedLock).equals(readFileSync("pnpm-lock.yaml"))) {
  const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
  // Standard output is kept for the command's own result. `prepare` would build the playground, which can wait.
  execSync(`npx -y ${packageManager} install --frozen-lockfile --ignore-scripts`, { stdio: ["ignore", 2, 2] });
  copyFileSync("pnpm-lock.yaml", installedLock);
}

// A Trino cluster of two nodes on 127.0.0.1, with the catalogs `tpch` and `memory`. Run as a command, it lasts until Ctrl-C.
// TRINO_HOME is where conda-forge's trino-server is, or is to be installed. TRINO_PORT is the first of two ports.
import { execFileSync, spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Trino } from "trino-client";

const HOST = "127.0.0.1";
const CATALOGS = ["tpch", "memory"];
const START_SECONDS = 600;
const home = resolve(process.env.TRINO_HOME ?? fileURLToPath(new URL("../.scratch/trino", import.meta.url)));
const distribution = join(home, "opt/trino-server");
const port = Number(process.env.TRINO_PORT ?? 18080);

function install() {
  try {
    const args = [
      "create",
      "--yes",
      "--prefix",
      home,
      "--override-channels",
      "--channel",
      "conda-forge",
      "trino-server",
    ];
    execFileSync("micromamba", args, { stdio: ["ignore", 2, 2] });
  } catch (error) {
    throw error.code === "ENOENT" ? new Error("Trino is installed with micromamba, which is not on the PATH") : error;
  }
}

/** The first is the coordinator, and both do work. */
function startNode(name, at, folder) {
  const settings = {
    coordinator: at === 0,
    "node.id": name,
    "node.environment": "thetahat",
    "node.bind-ip": HOST,
    "node.internal-address": HOST,
    "http-server.http.port": port + at,
    "discovery.uri": `http://${HOST}:${port}`,
    "plugin.dir": join(folder, "plugins"),
    "catalog.config-dir": join(folder, "catalogs"),
    // Tests load their rows through a query's text, and should not wait minutes to hear of a lost worker.
    "query.max-length": 100_000_000,
    "query.remote-task.max-error-duration": "10s",
  };
  const lines = Object.entries(settings).map(([key, value]) => `${key}=${value}\n`);
  writeFileSync(join(folder, `${name}.properties`), lines.join(""));
  const logPath = join(folder, `${name}.log`);
  const log = openSync(logPath, "w");
  // Each query is new bytecode, which the optimising compiler takes longer to compile than a small table takes to scan.
  const options = [
    "-Xmx2G",
    "-XX:+UseG1GC",
    "-XX:TieredStopAtLevel=1",
    "-Djdk.attach.allowAttachSelf=true",
    `-Dconfig=${name}.properties`,
  ];
  const args = [...options, "-cp", join(distribution, "lib/*"), "io.trino.server.TrinoServer"];
  return { logPath, child: spawn(join(home, "bin/java"), args, { cwd: folder, stdio: ["ignore", log, log] }) };
}

/** Resolves when both nodes are active. `run` sends any statement, and gives its rows. */
export async function startCluster() {
  if (!existsSync(distribution)) install();
  const folder = mkdtempSync(join(tmpdir(), "thetahat-trino-"));
  for (const part of ["plugins", "catalogs"]) mkdirSync(join(folder, part));
  for (const name of CATALOGS) {
    symlinkSync(join(distribution, "plugin", name), join(folder, "plugins", name));
    writeFileSync(join(folder, "catalogs", `${name}.properties`), `connector.name=${name}\n`);
  }
  const nodes = ["coordinator", "worker"].map((name, at) => startNode(name, at, folder));
  const stop = () => {
    for (const { child } of nodes) child.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  };
  process.once("exit", stop);
  for (const signal of ["SIGINT", "SIGTERM"])
    process.once(signal, () => {
      stop();
      process.exit();
    });

  const client = Trino.create({ server: `http://${HOST}:${port}`, extraHeaders: { "X-Trino-User": "thetahat" } });
  async function run(sql) {
    const rows = [];
    for await (const { data = [], error } of await client.query(sql)) {
      if (error) throw new Error(error.message);
      for (const row of data) rows.push(row);
    }
    return rows;
  }
  // Nothing is sent until both logs show that the ports are these servers', and no other program's.
  const isListening = ({ logPath }) => readFileSync(logPath, "utf8").includes("SERVER STARTED");
  const areActive = async () => (await run("SELECT 1 FROM system.runtime.nodes WHERE state = 'active'")).length === 2;
  for (let seconds = 0; !(nodes.every(isListening) && (await areActive().catch(() => false))); seconds++) {
    const failed = nodes.find(({ child }) => child.exitCode !== null) ?? (seconds > START_SECONDS && nodes[0]);
    if (failed) {
      const log = readFileSync(failed.logPath, "utf8").slice(-3000);
      stop();
      throw new Error(`Trino did not start:\n${log}`);
    }
    await sleep(1000);
  }
  return { address: `trino://thetahat@${HOST}:${port}`, run, stop, killWorker: () => nodes[1].child.kill("SIGKILL") };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { address } = await startCluster();
  console.log(`Trino is running until Ctrl-C: --engine ${address}/tpch/sf1 --table lineitem`);
}

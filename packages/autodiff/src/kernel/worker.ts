import type { Op } from "../graph/expr.ts";
import { namedOp } from "../ops/named.ts";
import { Kernel } from "./kernel.ts";
import { isFinished, work } from "./tasks.ts";
import type { Assignment } from "./threads.ts";

process
  .getBuiltinModule("node:worker_threads")
  .parentPort?.on("message", ({ module, layout, callNames, job }: Assignment) => {
    if (isFinished(job)) return;
    work(new Kernel(module, layout, callNames.map(namedOp) as Op[]), job, -1);
  });

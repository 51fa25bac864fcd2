import type { Op } from "../graph/expr.ts";
import { Solver } from "../ode/solver.ts";
import { namedOp } from "../ops/named.ts";
import { Kernel } from "./kernel.ts";
import { isFinished, work } from "./tasks.ts";
import type { Assignment } from "./threads.ts";

process.getBuiltinModule("node:worker_threads").parentPort?.on("message", (assignment: Assignment) => {
  if (isFinished(assignment.job)) return;
  const [module, calls] = [assignment.module, assignment.callNames.map(namedOp) as Op[]];
  if ("layout" in assignment) work(new Kernel(module, assignment.layout, calls), assignment.job, -1);
  else work(new Solver({ module, layout: assignment.solverLayout, calls }), assignment.job, -1);
});

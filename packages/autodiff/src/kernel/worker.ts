import { isFinished, serve } from "@thetahat/threads";
import type { Op } from "../graph/expr.ts";
import { Solver } from "../ode/solver.ts";
import { namedOp } from "../ops/named.ts";
import { Kernel } from "./kernel.ts";
import { help } from "./tasks.ts";
import type { Assignment } from "./threads.ts";

serve("kernel", (assignment: Assignment) => {
  if (isFinished(assignment.job.claims)) return;
  const [module, calls] = [assignment.module, assignment.callNames.map(namedOp) as Op[]];
  if ("layout" in assignment) help(new Kernel(module, assignment.layout, calls), assignment.job);
  else help(new Solver({ module, layout: assignment.solverLayout, calls }), assignment.job);
});

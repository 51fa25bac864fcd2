/** What the kernel sends to the worker threads. */
import { type Helper, helpersFor } from "@thetahat/threads";
import type { Op } from "../graph/expr.ts";
import type { SolverLayout } from "../ode/compile.ts";
import type { SolverPass } from "../ode/solver.ts";
import { namedOp } from "../ops/named.ts";
import type { Layout } from "./layout.ts";
import { isAddressSpaceShort } from "./memory.ts";
import type { Job } from "./tasks.ts";
import { workerSource } from "./worker-source.ts";

/** A pass over rows, or over the series of differential equations. */
export type Assignment = { module: WebAssembly.Module; callNames: string[] } & (
  | { layout: Layout; job: Job }
  | { solverLayout: SolverLayout; job: Job<SolverPass> }
);

/** `undefined` if one of the calls cannot be made from another thread. */
export const callNamesOf = (calls: readonly Op[]): string[] | undefined =>
  calls.every((op) => namedOp(op.name) === op) ? calls.map((op) => op.name) : undefined;

const pool = helpersFor<Assignment>("kernel", workerSource);

/** The workers that join the calling thread, for at most `threads` threads in all. They start on first use. */
export const helpers = (threads?: number): Helper<Assignment>[] => (isAddressSpaceShort() ? [] : pool(threads));

import type { Op } from "../graph/expr.ts";
import { isOp } from "../special/define.ts";
import { specialOp } from "../special/index.ts";
import * as elementary from "./elementary.ts";
import * as logistic from "./logistic.ts";

const ops = [elementary, logistic].flatMap<unknown>(Object.values).filter(isOp);

/** An operation that every thread can find by its name. One made at run time has only JavaScript on its own thread. */
export const namedOp = (name: string): Op | undefined => ops.find((op) => op.name === name) ?? specialOp(name);

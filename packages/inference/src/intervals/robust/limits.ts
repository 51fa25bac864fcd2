import { isRobust, type Solution } from "../../likelihood/solution.ts";
import { scaledDeltaLimits } from "../delta.ts";
import type { Method } from "../method.ts";

export const needsSandwich = (solution: Solution): boolean => isRobust(solution);

export const sandwichLimits: Method = scaledDeltaLimits;

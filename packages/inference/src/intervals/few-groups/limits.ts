import { scaledDeltaLimits } from "../delta.ts";
import type { Method } from "../method.ts";

export const fewGroupsLimits: Method = scaledDeltaLimits;

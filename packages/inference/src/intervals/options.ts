import { numberRule, oneOf, type Rules, recordRule, refuseUsage } from "../base/options.ts";
import { suggestion } from "../base/wording.ts";

export const methodNames = ["auto", "delta-scaled", "delta", "profile", "rstar", "marginal"] as const;
export type MethodName = (typeof methodNames)[number];

interface MethodTraits {
  /** Whether it starts from the delta method, and so serves many rows at once and the predictions of random effects. */
  fromDelta: boolean;
  /** Whether it allows for a small sample by itself, and so takes no `df`. */
  refusesDf?: true;
}

export const methodTraits: Record<MethodName, MethodTraits> = {
  auto: { fromDelta: true },
  "delta-scaled": { fromDelta: true },
  delta: { fromDelta: true },
  profile: { fromDelta: false },
  rstar: { fromDelta: false, refusesDf: true },
  marginal: { fromDelta: false, refusesDf: true },
};

export const sideNames = ["both", "lower", "upper"] as const;
export type Side = (typeof sideNames)[number];

/** How an interval is made. Each can differ between a fit and a later question about it. */
export interface IntervalOptions {
  method?: MethodName;
  /** Between 0 and 1. By default 0.95. */
  level?: number;
  /** Whether a report with `mean(...)` or `sum(...)` in it counts the sampling error of the rows. By default, not. */
  covariates?: "fixed" | "sampled";
  /** Degrees of freedom, for limits and p-values from Student's t. With them, `auto` makes no correction of its own. */
  df?: number | "residual";
  /** `lower` gives only a lower limit, and tests for a value above the null; `upper` the reverse. By default, `both`. */
  side?: Side;
  /** The value to test every row against, or a value for each named row. */
  null?: number | Readonly<Record<string, number>>;
}

/** Whether the default corrects the delta method as it sees fit. Degrees of freedom that are given take the place of that. */
export const correctsByDefault = ({ method = "auto", df }: IntervalOptions): boolean =>
  method === "auto" && df === undefined;

export const intervalRules: Rules<IntervalOptions> = {
  method: oneOf(...methodNames),
  level: numberRule("between 0 and 1, such as 0.95", (x) => x > 0 && x < 1),
  covariates: oneOf("fixed", "sampled"),
  df: ['a positive number or "residual"', (value) => value === "residual" || (typeof value === "number" && value > 0)],
  side: oneOf(...sideNames),
  null: [
    "a finite number, or an object of them by name",
    (value) => Number.isFinite(value) || (!Array.isArray(value) && recordRule("", Number.isFinite)[1](value)),
  ],
};

/** Refuses a null for a name that has no row. */
export function checkNulls(nulls: IntervalOptions["null"], known: () => readonly string[]): void {
  if (typeof nulls !== "object") return;
  const names = known();
  const stray = Object.keys(nulls).find((name) => !names.includes(name));
  if (stray === undefined) return;
  refuseUsage(
    `\`null\` names \`${stray}\`, which has no row`,
    suggestion(stray, names) ?? "a plain number applies to every row",
  );
}

/** A level of an indexed parameter takes its own null, or else that of the parameter as a `whole`. */
export function nullFor(nulls: IntervalOptions["null"], name: string, whole: string = name): number | undefined {
  if (typeof nulls !== "object") return nulls;
  return Object.hasOwn(nulls, name) ? nulls[name] : Object.hasOwn(nulls, whole) ? nulls[whole] : undefined;
}

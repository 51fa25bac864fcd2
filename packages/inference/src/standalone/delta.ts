import { derivatives, dot, stabilise, Tape } from "@thetahat/autodiff";
import { parseExpression } from "@thetahat/parser";
import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions, numberRule, refuseUsage } from "../base/options.ts";
import { normalLimits } from "../intervals/delta.ts";
import { Estimate } from "../intervals/estimate.ts";
import { onSide, pValue } from "../intervals/hypothesis.ts";
import { noLimits } from "../intervals/method.ts";
import { checkNulls, type IntervalOptions, intervalRules, nullFor } from "../intervals/options.ts";
import { student, tailOf } from "../intervals/reference.ts";
import { type Estimates, readEstimates } from "./estimates.ts";
import { FreeScope } from "./free-scope.ts";

export interface DeltaOptions extends Pick<IntervalOptions, "level" | "side" | "null"> {
  /** The degrees of freedom of the other program's fit, for limits and p-values from Student's t. */
  df?: number;
}

export interface DeltaResult {
  level: number;
  estimates: Estimate[];
  diagnostics: Diagnostic[];
}

/** The plain delta method on another program's estimates and covariance. Each target is named by its own text. */
export function delta(input: Estimates, targets: string | readonly string[], options: DeltaOptions = {}): DeltaResult {
  const df = numberRule("a positive number", (x) => x > 0);
  checkOptions(options, { level: intervalRules.level, side: intervalRules.side, null: intervalRules.null, df });
  const { level = 0.95, side } = options;
  const reference = student(options.df);
  const critical = reference.critical(tailOf(options));
  checkNulls(options.null, () => [targets].flat().map(String));
  const { names, values, vcov } = readEstimates(input);
  const estimates = [targets].flat().map((text) => {
    if (typeof text !== "string") refuseUsage("a target must be text, such as `a / b`");
    const scope = new FreeScope(text, names);
    const whole = { type: "name", name: text, span: { start: 0, end: text.length, line: 1, column: 1 } } as const;
    const expr = stabilise(scope.number(names.includes(text) ? whole : parseExpression(text)));
    const inputs = [...scope.variables.values()];
    const places = inputs.map(({ name }) => names.indexOf(name));
    const tape = new Tape([expr, ...derivatives(expr, inputs, 1).first], inputs);
    const [value, ...slopes] = tape.run(places.map((i) => values[i]));
    const gradient = names.map((_, i) => slopes[places.indexOf(i)] ?? 0);
    const variance = dot(gradient, vcov.times(gradient));
    const fail = (why: string, estimate: number | null = value): Estimate =>
      new Estimate(text, estimate, null, noLimits("delta", text, why));
    if (!Number.isFinite(value)) return fail("its formula has no finite value at the estimates", null);
    if (!slopes.every(Number.isFinite)) return fail("it has no finite gradient at the estimates");
    if (!Number.isFinite(variance)) return fail("vcov has no entry for one of its parameters");
    if (variance < 0) return fail("vcov, as it is rounded, gives it a negative variance");
    if (inputs.length && expr.level && slopes.every((slope) => slope === 0))
      return fail("its gradient is 0 at the estimates, so the delta method has no answer");
    const se = Math.sqrt(variance);
    const tested = nullFor(options.null, text);
    return new Estimate(text, value, se, {
      ...onSide(normalLimits(value, se, critical), side),
      df: reference.df,
      null: tested,
      p: tested === undefined || se === 0 ? null : pValue((value - tested) / se, reference, side),
    });
  });
  return { level, estimates, diagnostics: estimates.flatMap((row) => row.diagnostics ?? []) };
}

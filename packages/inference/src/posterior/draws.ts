import { Cholesky, qnormOp, SymmetricMatrix, unitVector } from "@thetahat/autodiff";
import { limits } from "../base/limits.ts";
import { checkOptions, countRule, refuseUsage } from "../base/options.ts";
import { type Seeded, seedRules, uniforms } from "../base/random.ts";
import { grouped } from "../base/wording.ts";
import { type FitResult, solutionOf } from "../fit/result.ts";
import { targetsOf, targetsRule } from "../intervals/question.ts";
import type { Evaluator } from "../likelihood/parameterisation.ts";
import { isRobust, type Solution } from "../likelihood/solution.ts";
import { isOrdinary } from "../optimise/diagnose/maximum.ts";
import { afterStep } from "../optimise/objective.ts";

export interface DrawOptions extends Seeded {
  /** By default 1,000. */
  count?: number;
  /** Any functions of the parameters. By default, every parameter and report. */
  targets?: readonly string[];
}

/** Turns standard normal numbers into a step that has the estimates' covariance, in the unconstrained coordinates. */
function colouring(solution: Solution): (normals: Float64Array) => Float64Array {
  const { factor, iterate } = solution.maximum;
  if (!isRobust(solution)) return (normals) => factor.backward(normals);
  const { jacobian } = iterate;
  const column = (own: number, i: number): Float64Array =>
    solution.covariance.times(unitVector(jacobian.length, i)).map((x, j) => x / (own * jacobian[j]));
  const covariance = SymmetricMatrix.from(Array.from(jacobian, column));
  // C L⁻ᵀ is L, and stays right where few clusters leave C singular.
  const root = new Cholesky(covariance, { tolerance: 1e-12 });
  return (normals) => covariance.times(root.backward(normals));
}

/**
 * Draws from the normal approximation at the maximum, a column for each quantity. A bounded parameter is normal on its
 * log or logit scale, as in its default interval, so that every draw is in range.
 */
export function draws(result: FitResult, options: DrawOptions = {}): Record<string, Float64Array> {
  checkOptions(options, { ...seedRules, count: countRule, targets: targetsRule });
  const { count = 1000, seed = 1, targets } = options;
  const solution = solutionOf(result);
  const { likelihood, maximum } = solution;
  const { data, objective } = likelihood;
  const { theta, boundaries } = maximum;
  if (!isOrdinary(maximum)) {
    const cause = boundaries.length ? "its maximum is on a boundary" : "the data do not determine every parameter";
    refuseUsage(`the fit has no normal approximation to draw from, since ${cause}`, "a prior can move the mode inside");
  }
  const quantities = targetsOf(data, targets);
  if (count * quantities.length > limits.hessianCells)
    refuseUsage(`${grouped(count * quantities.length)} numbers are past the limit of ${grouped(limits.hessianCells)}`);
  const readers = quantities.map((quantity): ((point: Evaluator) => number) => {
    const position = likelihood.positionOf(quantity.coordinate);
    return (point) => (position === undefined ? point.value(quantity.expr) : point.inputs.theta[position]);
  });
  const columns = quantities.map(() => new Float64Array(count));
  const [uniform, coloured] = [uniforms(seed), colouring(solution)];
  for (let i = 0; i < count; i++) {
    const step = coloured(theta.map(() => qnormOp.evaluate(uniform())));
    const point = likelihood.at(afterStep(objective, theta, step));
    for (let j = 0; j < readers.length; j++) columns[j][i] = readers[j](point);
  }
  return Object.fromEntries(quantities.map(({ name }, j) => [name, columns[j]]));
}

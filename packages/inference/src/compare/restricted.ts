/** A restricted likelihood is that of the residuals from one design, so it means nothing beside any other. */
import {
  type Expr,
  mulOrZero,
  newColumn,
  Point,
  ROW,
  reals,
  sumOf,
  total,
  variable,
  variablesOf,
} from "@thetahat/autodiff";
import type { Solution } from "../likelihood/solution.ts";
import { linearCoefficients } from "../mixed/reml.ts";
import { withoutEffects } from "../model/effects/statement.ts";
import { referenceOf } from "../model/parameter.ts";
import { incommensurate } from "../optimise/diagnose/maximum.ts";

/** Two checksums of one design differ by rounding alone, which is far below this relative tolerance. */
const SAME_DESIGN = 1e-8;

/** |Xᵀr| in rising order, for the design X of the integrated coefficients and fixed, irregular numbers r. */
function designChecksum({ likelihood, maximum }: Solution): number[] {
  const { model, frame, layout } = likelihood.data;
  const coefficients = linearCoefficients(model);
  const positions = layout.coordinates
    .filter(({ parameter }) => coefficients.includes(parameter))
    .map(({ position }) => position);
  const theta = maximum.theta.slice();
  for (const position of positions) theta[position] = 0;
  const weights = frame.column(model.rowWeight);
  const numbers = newColumn(frame.rows);
  for (let row = 0, count = 0; row < frame.rows; row++)
    if (weights[row] > 0) numbers[row] = incommensurate(count++ % 1000) - 0.6;
  const r = variable("r", reals, ROW);
  const terms = model.terms.flatMap(({ kind, observation, active }) =>
    kind === "likelihood" && observation
      ? total(mulOrZero(active, withoutEffects(sumOf(observation.applied.args))), r)
      : [],
  );
  const { gradient } = new Point(frame.with(new Map([[r, numbers]])), layout, theta).jet(sumOf(terms), 1);
  return positions.map((position) => Math.abs(gradient[position])).sort((a, b) => a - b);
}

/** Why two fits cannot be compared because of REML, if so. */
export function restrictionClash(a: Solution, b: Solution): string | undefined {
  if (!a.options.reml !== !b.options.reml) return "only one of them is fitted by REML";
  if (!a.options.reml) return undefined;
  const [first, second] = [a, b].map(designChecksum);
  const isSame =
    first.length === second.length && first.every((x, i) => Math.abs(x - second[i]) <= SAME_DESIGN * (x + second[i]));
  return isSame ? undefined : "they are fitted by REML, and their means differ or are coded differently";
}

/** Whether REML has integrated out a parameter that these expressions read. */
export function readsIntegrated(exprs: readonly Expr[], { options, likelihood }: Solution): boolean {
  const coefficients = new Set<unknown>(options.reml ? linearCoefficients(likelihood.data.model) : []);
  return variablesOf(exprs).some((node) => coefficients.has(referenceOf(node)?.parameter));
}

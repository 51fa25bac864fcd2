import {
  add,
  allNodes,
  derivative,
  type Expr,
  hasParameter,
  inputsOf,
  isAggregate,
  mulOrZero,
  perExpression,
  summand,
  sumOf,
  total,
  ZERO,
} from "@thetahat/autodiff";

/**
 * How much each row adds to an expression of aggregates: its derivative in that row's weight, Σ (∂F/∂A) · (A's summand).
 * For a plain sum it is the row's own term. A summary of the data inside a row's term, as in x − mean(x), is held fixed.
 */
export const influenceOf: (expr: Expr) => Expr = perExpression((expr) => {
  const outermost = inputsOf([expr]).filter(isAggregate);
  const slopes = new Map(outermost.map((aggregate) => [aggregate, derivative(expr, aggregate)]));
  const parts: Expr[] = [];
  for (const aggregate of allNodes([expr]).filter(isAggregate).reverse()) {
    const slope = slopes.get(aggregate);
    if (!slope) continue;
    const [body, weight] = aggregate.args;
    parts.push(mulOrZero(slope, summand(aggregate)));
    const inputs = [...inputsOf([body]).filter(hasParameter), ...inputsOf([weight])];
    for (const inner of new Set(inputs.filter(isAggregate)))
      slopes.set(inner, add(slopes.get(inner) ?? ZERO, mulOrZero(slope, total(derivative(summand(aggregate), inner)))));
  }
  return sumOf(parts);
});

export interface Knot {
  x: number;
  y: number;
}

/** The polynomial through the knots, in Lagrange's form. */
export function interpolate(knots: readonly Knot[], x: number): number {
  let sum = 0;
  for (const knot of knots) {
    let part = knot.y;
    for (const other of knots) if (other !== knot) part *= (x - other.x) / (knot.x - other.x);
    sum += part;
  }
  return sum;
}

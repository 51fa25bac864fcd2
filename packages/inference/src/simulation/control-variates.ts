/** The mean of simulated values, less its regression on others whose mean is known to be 0. */
import { dot } from "@thetahat/autodiff";

/** A control with less than this share of its squared length left is a combination of the earlier ones. */
const DEPENDENT = 1e-10;
/** Each control costs a degree of freedom. */
const PATHS_PER_CONTROL = 20;

/** The weights are what is left of a column of ones after the controls. So the mean of a linear function of them is exact. */
export class ControlVariates {
  private readonly basis: Float64Array[] = [];
  private readonly weights: Float64Array;

  constructor(paths: number) {
    this.weights = new Float64Array(paths).fill(1);
  }

  add(control: Float64Array): void {
    const { basis, weights } = this;
    if (basis.length >= weights.length / PATHS_PER_CONTROL) return;
    const vector = control.slice();
    for (const earlier of basis) removePart(vector, earlier);
    const size = dot(vector, vector);
    if (!(size > DEPENDENT * dot(control, control))) return;
    const unit = vector.map((x) => x / Math.sqrt(size));
    basis.push(unit);
    removePart(weights, unit);
  }

  mean(values: Float64Array): number {
    return dot(this.weights, values) / dot(this.weights, this.weights);
  }
}

function removePart(vector: Float64Array, unit: Float64Array): void {
  const share = dot(vector, unit);
  for (let i = 0; i < vector.length; i++) vector[i] -= share * unit[i];
}

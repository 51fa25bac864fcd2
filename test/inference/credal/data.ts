/** Seeded draws for the credal tests, study and benchmark. */
import { uniforms } from "../../../packages/inference/src/base/random.ts";

export function seededDraws(seed: number) {
  const uniform = uniforms(seed);
  const normal = (): number => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const poisson = (mean: number): number => {
    let count = 0;
    for (let product = uniform(); product > Math.exp(-mean); product *= uniform()) count++;
    return count;
  };
  return { uniform, normal, poisson };
}

export const column = (rows: number, cell: (row: number) => number): Float64Array =>
  new Float64Array(rows).map((_, row) => cell(row));

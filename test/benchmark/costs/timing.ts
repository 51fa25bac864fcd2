export interface Ratio {
  name: string;
  ratio: number;
}

/** The seconds that each of some runs takes. */
export function timings(run: () => unknown, runs = 5): number[] {
  return Array.from({ length: runs }, () => {
    const start = performance.now();
    run();
    return (performance.now() - start) / 1000;
  });
}

export const bestTime = (run: () => unknown, runs = 5): number => Math.min(...timings(run, runs));

/** Points, and the log of the mass that each stands for. */
export interface Masses {
  readonly points: number[];
  readonly logs: number[];
}

export type LogFunction = (x: number) => number;

/** Spreads the whole line over a domain, so that its ends, and every scale on the way to them, get their share. */
export interface Stretch {
  point(u: number): number;
  logSlope(u: number): number;
  /** How far it may go each way before the point underflows, or its square overflows. */
  readonly limits: readonly [number, number];
}

const softLog = (u: number): number => Math.log1p(Math.exp(-Math.abs(u)));

export const positiveHalf: Stretch = { point: Math.exp, logSlope: (u) => u, limits: [-600, 300] };
export const negativeHalf: Stretch = { ...positiveHalf, point: (u) => -Math.exp(u) };
export const wholeLine: Stretch = {
  point: Math.sinh,
  logSlope: (u) => Math.abs(u) + softLog(2 * u) - Math.LN2,
  limits: [-300, 300],
};
/** (0, 1), with a point of its upper half given as x − 1, so that points near either end keep their digits. */
export const unitFromEnds: Stretch = {
  point: (u) => (u < 0 ? 1 : -1) / (1 + Math.exp(Math.abs(u))),
  logSlope: (u) => -Math.abs(u) - 2 * softLog(u),
  limits: [-600, 600],
};

const ORDER = 16;

/** The Legendre polynomials of degrees 0 to ORDER at x. */
export function legendre(x: number): number[] {
  const p = [1, x];
  for (let n = 1; n < ORDER; n++) p.push(((2 * n + 1) * x * p[n] - n * p[n - 1]) / (n + 1));
  return p;
}

/** Gauss–Legendre points, with the weights that give the integrand's last two Legendre coefficients. */
const GAUSS = Array.from({ length: ORDER }, (_, i) => {
  let x = -Math.cos((Math.PI * (i + 0.75)) / (ORDER + 0.5));
  const slope = (p: number[]): number => (ORDER * (x * p[ORDER] - p[ORDER - 1])) / (x * x - 1);
  for (let step = 0; step < 5; step++) x -= legendre(x)[ORDER] / slope(legendre(x));
  const p = legendre(x);
  return {
    x,
    logWeight: Math.log(2 / ((1 - x * x) * slope(p) ** 2)),
    odd: ORDER * p[ORDER - 1],
    even: ORDER * p[ORDER - 2],
  };
});

/** A share of e⁻³⁸ is lost to rounding. */
export const NEGLIGIBLE = 38;
/** The most that the log of the integrand may vary across a panel, so that the panel's points cannot miss its mass. */
const STEEPEST = 24;
/** A bound on the last coefficients, relative to the whole. For a smooth integrand the error is about its square. */
const ROUGHNESS = 2e-8;
const MOST_PANELS = 400;

interface Probe {
  readonly u: number;
  readonly log: number;
}

const areApart = (a: Probe, b: Probe): boolean => b.u - a.u > 1e-14 * Math.max(1, Math.abs(a.u));

function scanPoints(step: number, dense: number): number[] {
  const outer = [1.3, 1.8, 2.5, 4, 8].map((factor) => factor * dense);
  const inner = Array.from({ length: (2 * dense) / step + 1 }, (_, i) => i * step - dense);
  return [...outer.map((u) => -u).reverse(), ...inner, ...outer];
}

const SCAN = scanPoints(0.5, 12);
/** For when the first scan finds no mass at all. */
const FINE_SCAN = scanPoints(1 / 16, 8);

/** Halves the gaps beside every local maximum until its neighbours are near it in height, however narrow it is. */
function sharpened(scan: Probe[], probe: (u: number) => Probe): Probe[] {
  const probes = [...scan];
  for (let i = 0; i < probes.length && probes.length < scan.length + MOST_PANELS; i++) {
    const [left, here, right] = [probes[i - 1] ?? probes[i], probes[i], probes[i + 1] ?? probes[i]];
    if (here.log < Math.max(left.log, right.log) || !(here.log - Math.min(left.log, right.log) > 8)) continue;
    const count = probes.length;
    if (areApart(here, right)) probes.splice(i + 1, 0, probe((here.u + right.u) / 2));
    if (areApart(left, here)) probes.splice(i, 0, probe((left.u + here.u) / 2));
    if (probes.length > count) i--;
  }
  return probes;
}

/** Joins neighbouring gaps into panels, as far as the integrand is gentle. */
function panelEdges(probes: readonly Probe[]): Probe[] {
  const edges = [probes[0]];
  let [least, most] = [probes[0].log, probes[0].log];
  for (let i = 1; i < probes.length; i++) {
    const [last, next, edge] = [probes[i - 1], probes[i], edges[edges.length - 1]];
    [least, most] = [Math.min(least, next.log), Math.max(most, next.log)];
    const isGentle = most - least <= STEEPEST / 2 && next.u - edge.u <= Math.max(3, Math.abs(next.u) / 2);
    if (isGentle || last === edge) continue;
    edges.push(last);
    [least, most] = [Math.min(last.log, next.log), Math.max(last.log, next.log)];
  }
  return [...edges, probes[probes.length - 1]];
}

/**
 * A quadrature rule for exp(f) over a domain, fitted to f: it finds the modes first, so location and scale need not be
 * known, and it works in logs, so a far tail does not underflow. Where f is NaN there is no mass.
 */
export function quadrature(f: LogFunction, stretch: Stretch): Masses {
  const logAt = (u: number): number => {
    const log = f(stretch.point(u)) + stretch.logSlope(u);
    return log < Infinity ? log : -Infinity;
  };
  const probe = (u: number): Probe => ({ u, log: logAt(u) });
  const masses: Masses = { points: [], logs: [] };
  const keep = (u: number, log: number): void => {
    masses.points.push(stretch.point(u));
    masses.logs.push(log);
  };

  const scanned = (points: number[]): Probe[] => [stretch.limits[0]].concat(points, stretch.limits[1]).map(probe);
  let scan = scanned(SCAN);
  if (scan.every(({ log }) => log === -Infinity)) scan = scanned(FINE_SCAN);
  const probes = sharpened(scan, probe);
  const mode = probes.reduce((best, next) => (next.log > best.log ? next : best));
  if (mode.log === -Infinity) return masses;
  // So far out that the logs have no digits left for the shape of the mode.
  if (Math.abs(mode.log) > 1e15) return { points: [stretch.point(mode.u)], logs: [mode.log] };
  // A lower bound on the whole, against which errors are weighed.
  let logRough = mode.log - NEGLIGIBLE;
  for (let i = 1; i < probes.length; i++) {
    const lower = Math.min(probes[i - 1].log, probes[i].log);
    if (lower > logRough - 6) logRough = Math.max(logRough, lower + Math.log(probes[i].u - probes[i - 1].u));
  }
  const tolerance = Math.max(ROUGHNESS, 1e-14 * Math.abs(mode.log));

  let panels = 0;
  const logs = new Float64Array(ORDER);
  function cover(left: Probe, right: Probe): void {
    const [centre, half] = [(left.u + right.u) / 2, (right.u - left.u) / 2];
    const isSteep = !(Math.abs(left.log - right.log) <= STEEPEST);
    const highest = Math.max(left.log, right.log) + (isSteep ? 0 : STEEPEST / 2);
    if (highest + Math.log(2 * half) < logRough - NEGLIGIBLE) return;
    const canSplit = areApart(left, right) && panels++ < MOST_PANELS;
    if (!canSplit || !isSteep) {
      const logHalf = Math.log(half);
      let odd = 0;
      let even = 0;
      for (let i = 0; i < ORDER; i++) {
        logs[i] = logAt(centre + half * GAUSS[i].x) + logHalf + GAUSS[i].logWeight;
        const mass = Math.exp(logs[i] - logRough);
        odd += mass * GAUSS[i].odd;
        even += mass * GAUSS[i].even;
      }
      if (!canSplit || Math.abs(odd) + Math.abs(even) <= tolerance) {
        for (let i = 0; i < ORDER; i++) keep(centre + half * GAUSS[i].x, logs[i]);
        return;
      }
    }
    const middle = probe(centre);
    cover(left, middle);
    cover(middle, right);
  }
  const edges = panelEdges(probes);
  for (let i = 1; i < edges.length; i++) cover(edges[i - 1], edges[i]);

  // What lasts to the end of the scan is a power law, which is an exponential in u.
  for (const { u, log } of [edges[0], edges[edges.length - 1]]) {
    if (log < logRough - NEGLIGIBLE) continue;
    const decay = (logAt(0.9 * u) - log) / Math.abs(0.1 * u);
    keep(u, decay > 1e-9 ? log - Math.log(decay) : Infinity);
  }
  return masses;
}

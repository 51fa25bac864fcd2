import type { Point } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { placesWhere, type UnitSet } from "../problem/unit-set.ts";
import { AT_LOWER, FLAT, INSIDE } from "../problem/unit-term.ts";

/** What the inner problem, which maximises each unit between the ends, showed. */
export interface InnerResult {
  /** Whether some unit's mode has a standard error of 0, as when a scale shrinks to 0 round an exact fit. */
  collapsed: boolean;
  /** Whether some unit's best value is one of many. */
  hasTie: boolean;
}

/** In standard errors of one unit: a step that ends its ascent, and how near an end a mode counts as inside. */
export const [LAST_STEP, MARGIN] = [1e-7, 1e-9];
/** Where the curvature is continuous, the error that a Newton step leaves is about its square. */
export const LAST_SMOOTH_STEP = 1e-5;
/** Relative to the value: a step, and a bracket, that rounding alone accounts for. */
export const [STEP_ROUNDING, BRACKET_ROUNDING] = [4e-16, 1e-15];
/** A relative fall in a unit's log-likelihood that rounding cannot explain, so that the step has passed the mode. */
const REAL_FALL = 1e-7;
/** The mode is at infinity once a step gains less than the first, which no sum would show, or the value passes the second. */
const [NO_GAIN, DIVERGED] = [1e-17, 1e100];
const MOST_PASSES = 400;
/** A unit's standard error has collapsed below this share of its usual size, or below the rounding of the unit's value. */
export const [COLLAPSED, UNRESOLVED] = [1e-9, 32 * Number.EPSILON];

export const isCollapsed = (curvature: number, x: number, resolution: number): boolean =>
  Math.abs(curvature) * ((COLLAPSED * resolution) ** 2 + (UNRESOLVED * x) ** 2) > 1;

const [FRESH, OPEN, BRACKETED, DONE] = [0, 1, 2, 3];

/** Each unit's best point so far, and the limit of its search on the side where the likelihood rises. */
interface Brackets {
  stage: Uint8Array;
  base: Float64Array;
  baseLogLik: Float64Array;
  far: Float64Array;
}

const bracketsBySet = new WeakMap<UnitSet, Brackets>();

/**
 * Takes each unit from its value to the mode that it leads to within [lo, hi], for one varied parameter. All move at
 * once, by Newton's method inside a bracket, with one pass of the kernel a step. The last few go on as a smaller set.
 */
export function maximiseUnits(problem: CredalProblem, set: UnitSet, point: Point, lo: number, hi: number): InnerResult {
  const { count } = set;
  const column = (): Float64Array => new Float64Array(count);
  const fresh = (): Brackets => ({ stage: new Uint8Array(count), base: column(), baseLogLik: column(), far: column() });
  const state = cached(bracketsBySet, set, fresh);
  state.stage.fill(FRESH);
  const inner = { collapsed: false, hasTie: false };
  let view = set;
  let members: Int32Array | undefined;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const left = advance(problem, set, state, view.probe(point), members, lo, hi, pass, inner);
    if (!left) break;
    if (view.frame.rows > 2048 && left < view.count / 8) {
      members = placesWhere(set.count, (i) => state.stage[i] !== DONE);
      view = set.select(members);
    }
    if (members) for (let j = 0; j < members.length; j++) view.values[0][j] = set.values[0][members[j]];
  }
  return inner;
}

/** One step of every unfinished unit. It returns how many are left. */
function advance(
  { axes: [{ centre, resolution }], concave, quadratic, kinked }: CredalProblem,
  { values: [values], sides: [sides], flat }: UnitSet,
  { stage, base, baseLogLik, far }: Brackets,
  [logLiks, slopes, curvatures]: readonly Float64Array[],
  members: Int32Array | undefined,
  lo: number,
  hi: number,
  pass: number,
  inner: InnerResult,
): number {
  const firstMove = (concave ? 16 : 0.5) * resolution;
  const lastStep = concave && !kinked ? LAST_SMOOTH_STEP : LAST_STEP;
  const growth = concave ? 4 : 2;
  let left = 0;
  for (let j = 0; j < logLiks.length; j++) {
    const i = members ? members[j] : j;
    const before = stage[i];
    if (before === DONE) continue;
    const x = values[i];
    const f = logLiks[j];
    const g = slopes[j];
    const h = curvatures[j];
    let side = INSIDE;
    let next = x;
    let finished = true;

    const hasFallen = before !== FRESH && f < baseLogLik[i] - REAL_FALL * (1 + Math.abs(f));
    if (!(f > -Infinity) || Number.isNaN(g) || hasFallen) {
      if (before === FRESH) {
        // The unit's rows are impossible at its start, so other starts are tried.
        finished = pass > 2;
        const other = pass === 0 ? Math.max(lo, Math.min(hi, centre)) : pass === 1 ? hi : lo;
        if (Number.isFinite(other)) next = other;
      } else {
        far[i] = x;
        stage[i] = BRACKETED;
        finished = Math.abs(x - base[i]) <= BRACKET_ROUNDING * (Math.abs(x) + resolution);
        next = finished ? base[i] : base[i] + 0.4 * (x - base[i]);
        if (finished && (x === lo || x === hi)) side = Math.sign(x - base[i]);
      }
    } else if (g === 0 && !(h > 0 && lo < hi)) {
      if (flat?.[i]) side = FLAT;
      else if (lo === hi) side = AT_LOWER;
      else if (h === 0 && kinked) inner.hasTie = true;
      else if (h === 0) {
        // The slope has underflowed on the way to a mode at infinity.
        side = x < centre ? -1 : 1;
        if (Number.isFinite(side < 0 ? lo : hi)) next = side < 0 ? lo : hi;
      }
    } else {
      const direction = g > 0 || (g === 0 && x < hi) ? 1 : -1;
      const end = direction > 0 ? hi : lo;
      const step = h < 0 ? Math.abs(g / h) : Number.NaN;
      const size = h * resolution * resolution < -1 ? 1 / Math.sqrt(-h) : resolution;
      const room = Math.abs(end - x);
      if (room === 0 || (quadratic && h < 0) || step <= lastStep * size + STEP_ROUNDING * Math.abs(x)) {
        next = step < room ? x + direction * step : end;
        if (lo === hi || !(step - room <= MARGIN * size)) side = direction;
      } else {
        const moved = before === FRESH ? 0 : Math.abs(x - base[i]);
        if (before === FRESH) {
          stage[i] = OPEN;
          far[i] = end;
        } else if ((x - base[i]) * direction < 0) {
          stage[i] = BRACKETED;
          far[i] = base[i];
        }
        base[i] = x;
        baseLogLik[i] = f;
        const gap = Math.abs(far[i] - x);
        const converging = step < gap && (before === FRESH || step < 0.6 * moved);
        if (stage[i] === BRACKETED) {
          finished = gap <= BRACKET_ROUNDING * (Math.abs(x) + resolution);
          if (!finished) next = x + direction * (converging ? step : gap / 2);
          else if (far[i] === end) side = direction;
        } else {
          finished =
            gap === Infinity && (Math.abs(g) * Math.max(moved, resolution) < NO_GAIN || Math.abs(x) > DIVERGED);
          const longest = Math.max(firstMove, growth * moved);
          const move = Math.min(longest, converging ? step : step >= 0 ? Math.max(step, growth * moved) : longest);
          if (finished) side = direction;
          else next = move < gap ? x + direction * move : end;
        }
      }
    }

    values[i] = next;
    sides[i] = side;
    if (finished) {
      stage[i] = DONE;
      if (isCollapsed(h, x, resolution)) inner.collapsed = true;
    } else left++;
  }
  return left;
}

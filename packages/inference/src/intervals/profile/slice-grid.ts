/** The offsets at which a region is sliced: close enough to show each local extreme, and out to the region's ends. */
import { bisect } from "../../numerics/roots.ts";
import { type Cell, highestIn } from "./branch-and-bound.ts";
import { LIMIT, type Slices } from "./slices.ts";

const OUTWARDS = {
  doublings: 24, // A region that has not ended after this many doubled steps has no end,
  slowDoublings: 120, // or this many while its profile still changes, as it does like a small power of a midpoint,
  pastRows: 4, // or this many beyond the last row, where a knot's level profile has no cause to fall,
  longestLog: 40, // nor has one that comes this near a bound, in the log.
  farLog: 10, // Beyond this, in the log, a level profile jumps or fails only through rounding.
  level: 0.05, // A profile has levelled off if a doubling changes it by this share of its height above the cut.
  points: 16, // On each side, evenly spaced out to twice the first end, where the profile may rise again.
};
const PLACES = {
  first: 64, // Evenly spaced among a knot's places. The gaps where the profile is near the cut or above it are then halved,
  most: 128, // until there are this many.
  ratio: 4, // Each step of an approach to a place divides the distance by this,
  approach: 8, // so that these leave 1e-5 of a gap.
};
const EDGE = {
  share: 1e-8, // An end is found to this share of its bracket,
  retries: 12, // which is opened again up to this many times.
  beside: [1 / 8, 1 / 64], // A slice widens as the root of its distance from an end, so an extreme can be this near one.
};
const CELLS = {
  behind: 0.5, // A cell is left alone if its ends are this share of the function's change below the best,
  gain: 1e-5, // or if its bound, which is generous, is not this share above it.
};

/** The last two offsets of an approach to a place that no slice reaches. The region does not end before it. */
export interface Approach {
  last: number;
  before: number;
  /** The distance left, as a share of the last step. 0 if the place is at infinity. */
  remainder: number;
  /** The same approach, one step short. */
  shorter?: Approach;
}

/** The offsets, in order, at which a kink is on a row or midway between two. `undefined` outside the knot's range. */
export interface Places {
  size: number;
  offsetAt(index: number): number | undefined;
  /** For a smooth step on a row, the offsets at which the row is on its way up or down. */
  around(index: number): number[];
}

export class SliceGrid {
  readonly approaches: Approach[] = [];
  private readonly edges = new Set<number>();
  /** In rising order, with each end of the region's parts among them. */
  offsets = [0];

  constructor(
    readonly slices: Slices,
    places?: Places,
  ) {
    if (!places || !this.alongPlaces(places)) for (const side of [-1, 1]) this.outwards(0, side * slices.firstStep());
    this.addRises();
    this.addEdges();
    this.offsets.sort((a, b) => a - b);
  }

  /** The offset inside the region at which a function is highest. It is −∞ where it is not known, and `atCentre` at the estimates. */
  highest(height: (offset: number) => number, atCentre: number): number {
    const higher = (a: number, b: number): number => (height(b) > height(a) ? b : a);
    const best = this.offsets.reduce(higher);
    const isEnded = (ends: Cell): boolean =>
      this.approaches.some(({ last, before }) => ends.includes(last) && !ends.includes(before));
    const change = Math.abs(height(best) - atCentre);
    const isPromising = (ends: Cell): boolean =>
      ends.every((end) => this.slices.isInside(end)) &&
      Math.max(...ends.map(height)) > height(best) - CELLS.behind * change;
    const cells = this.cells().filter((ends) => isPromising(ends) && !isEnded(ends));
    return highestIn(cells, height, best, (top) => top + CELLS.gain * change);
  }

  /** Puts the offsets in order, and gives each with the next. */
  private cells(): Cell[] {
    this.offsets = [...new Set(this.offsets)].sort((a, b) => a - b);
    return this.offsets.slice(1).map((to, i) => [this.offsets[i], to]);
  }

  /** The profile may rise above the cut between two offsets that are below it. */
  private addRises(): void {
    const { slices } = this;
    const slack = (offset: number): number => slices.slack(offset);
    for (const ends of this.cells())
      if (ends.some((end) => slices.isNearCut(end)) && !ends.some((end) => slices.isInside(end)))
        this.offsets.push(highestIn([ends], slack, ends[0], (best) => (best > 0 ? Infinity : 0)));
  }

  private addEdges(): void {
    const { slices, edges, approaches } = this;
    for (const ends of this.cells()) {
      const [inside, outside] = slices.isInside(ends[0]) ? ends : ends.toReversed();
      const isKnown = edges.has(inside) || approaches.some(({ last }) => last === inside);
      if (slices.isInside(inside) && !slices.isInside(outside) && !isKnown)
        this.offsets.push(this.edge(inside, outside));
    }
    for (const ends of this.cells()) {
      const [edge, inner] = edges.has(ends[0]) ? ends : ends.toReversed();
      if (edges.has(edge) && slices.isInside(inner))
        this.offsets.push(...EDGE.beside.map((share) => edge + share * (inner - edge)));
    }
  }

  /**
   * The last offset inside on the way to one that seems outside, or that one itself. An ascent from too far away can end
   * at a lower maximum of its slice, so the slice just past an end is fitted again from just before it.
   */
  private edge(inside: number, outside: number): number {
    const at = (share: number): number => (share === 1 ? outside : inside + share * (outside - inside));
    let reached = 0;
    for (let tries = 0; tries < EDGE.retries && reached < 1; tries++) {
      const [last, next] = bisect((share) => !this.slices.isInside(at(share)), [reached, 1], EDGE.share);
      reached = this.slices.isInsideFrom(at(last), at(next)) ? next : last;
      if (reached === last) break;
    }
    this.edges.add(at(reached));
    return at(reached);
  }

  /**
   * Whether the profile has levelled off above the cut, as it does where a logistic curve becomes a step or a power law.
   * One that rises ever more slowly may only be nearing its maximum.
   */
  private hasLevelled(passed: readonly number[]): boolean {
    const [first, before, here] = passed.slice(-3).map((offset) => this.slices.slack(offset));
    return Math.abs(here - before) <= Math.min(OUTWARDS.level * here, first - before + LIMIT.gain);
  }

  /** Doubles a step from an offset that is inside until the region ends, or shows that it has no end. */
  private outwards(from: number, firstStep: number, isPastRows = false): void {
    const { slices } = this;
    const passed: number[] = [];
    const levelDoublings = isPastRows && !slices.hasBound(firstStep) ? OUTWARDS.pastRows : OUTWARDS.doublings;
    for (let step = firstStep, isEndless = false; !isEndless; step *= 2) {
      const [before, next] = [passed.at(-1) ?? from, from + step];
      const earlier = passed.at(-2) ?? from;
      const breaksDown = slices.breaksDown(next);
      const isFarOut = passed.length > 1 && this.failsFarOut(before, next);
      if (isFarOut && this.isLevel(before, (before + next) / 2) && this.approachesLimit(earlier, before, next)) return;
      const last = slices.isInside(next) ? next : this.edge(before, next);
      if (last !== next) {
        // At a limiting form of the model, overflow and cancellation must not pass for an end.
        const isLost =
          breaksDown || this.jumpsFarOut(before, last) || ((isPastRows || slices.hasLinear) && slices.isFarAt(last));
        const mayBeLimit = slices.hasScale && isLost && (isPastRows || passed.length > 1);
        if (!(mayBeLimit && this.approachesLimit(earlier, before, last))) this.evenly(from, last);
        return;
      }
      passed.push(last);
      this.offsets.push(last);
      const changes = Math.abs(slices.slack(before) - slices.slack(last)) > LIMIT.gain;
      const most = !changes ? levelDoublings : slices.hasScale ? OUTWARDS.slowDoublings : OUTWARDS.doublings;
      const nearsBound = slices.isLog && Math.abs(last) > OUTWARDS.longestLog;
      isEndless = passed.length > most || nearsBound || (this.hasLevelled(passed) && slices.isFarAt(last));
      if (isEndless) this.approaches.push({ last, before, remainder: 0 });
    }
  }

  /** Whether the slices fail far out, where too few digits are left to show an end. One may fail and still be inside. */
  private failsFarOut(inside: number, next: number): boolean {
    const { slices } = this;
    if (slices.breaksDown(next)) return slices.isFarAt(inside);
    return slices.isLog && Math.abs(next) > OUTWARDS.farLog && slices.hasFailed(next) && slices.isFarAt(next);
  }

  private isLevel(from: number, to: number): boolean {
    const [earlier, here] = [from, to].map((offset) => this.slices.slack(offset));
    return Math.abs(here - earlier) <= OUTWARDS.level * here;
  }

  /** Whether the profile is still level at an end that is far out in the log, as where a step is narrower than rounding. */
  private jumpsFarOut(inside: number, end: number): boolean {
    return this.slices.isLog && Math.abs(end) > OUTWARDS.farLog && this.isLevel(inside, end);
  }

  /** Whether the profile is still level half of the way from an offset to a seeming end. If so, an approach stops there. */
  private approachesLimit(before: number, inside: number, end: number): boolean {
    const [quarter, last] = [0.25, 0.5].map((share) => inside + share * (end - inside));
    if (!this.isLevel(quarter, last)) return false;
    this.offsets.push(last);
    this.approaches.push({ last, before, remainder: 0 });
    return true;
  }

  /** Evenly spaced offsets out to twice an end's distance, and on for as long as they are inside. */
  private evenly(from: number, end: number): void {
    const { points } = OUTWARDS;
    this.offsets.push(end);
    for (let i = 1, last = from; i <= points || (this.slices.isInside(last) && i <= points ** 2); i++) {
      last = from + ((2 * i - 1) * (end - from)) / points;
      this.offsets.push(last);
    }
  }

  /**
   * A hinge's coefficient grows without limit as the knot nears the last row, and there it loses its effect, so that the
   * profile jumps. Such a place is approached for as long as the slices are regular.
   */
  private approach(from: number, place: number): void {
    const { slices } = this;
    let found: Approach | undefined;
    for (let step = 0, before = from; step < PLACES.approach; step++) {
      const last = place + (before - place) / PLACES.ratio;
      if (!slices.isRegular(last)) break;
      this.offsets.push(last);
      if (!slices.isNearCut(last)) return;
      found = { last, before, remainder: 1 / (PLACES.ratio - 1), shorter: found };
      before = last;
    }
    if (found && slices.isInside(found.last)) this.approaches.push(found);
  }

  /** The offsets of all the places but the outermost two, or of as many as are affordable, in order. */
  private amongPlaces({ size, offsetAt, around }: Places): number[] {
    const stride = Math.ceil(size / PLACES.first);
    const count = Math.ceil((size - 3) / stride) + 1;
    let indices = Array.from({ length: count }, (_, i) => Math.min(1 + i * stride, size - 2));
    const matters = (from: number, to: number): boolean => {
      const ends = [from, to].flatMap((index) => offsetAt(index) ?? []);
      const holdsCentre = ends.length < 2 ? ends.length > 0 : ends[0] * ends[1] <= 0;
      return holdsCentre || ends.some((offset) => this.slices.isNearCut(offset));
    };
    for (let known = 0; known < indices.length && indices.length < PLACES.most; ) {
      known = indices.length;
      indices = indices.flatMap((index, i, all) =>
        all[i + 1] > index + 1 && matters(index, all[i + 1]) ? [index, (index + all[i + 1]) >> 1] : index,
      );
    }
    const isNear = (index: number): boolean => matters(index, index);
    const offsets = [0, ...indices, size - 1].flatMap((index) => offsetAt(index) ?? []);
    return [...offsets, ...indices.filter(isNear).flatMap(around)].sort((a, b) => a - b);
  }

  /** Covers every gap between the rows, in each of which the profile is smooth. False if there are too few in the knot's range. */
  private alongPlaces(places: Places): boolean {
    const { slices } = this;
    const among = this.amongPlaces(places);
    const inner = among.slice(1, -1);
    if (!inner.length) return false;
    this.offsets.push(...inner);
    const isSingular = (i: number): boolean => i === 0 || i === among.length - 1 || !slices.isRegular(among[i]);
    for (const [i, offset] of among.entries())
      for (const j of isSingular(i) || !slices.isNearCut(offset) ? [] : [i - 1, i + 1])
        if (isSingular(j)) this.approach(offset, among[j]);

    for (const side of [-1, 1]) {
      const [place, next] = side < 0 ? among : among.slice(-2).reverse();
      const beyond = place + (place - next) / PLACES.ratio ** PLACES.approach;
      this.offsets.push(beyond);
      const step = side * Math.min(among[among.length - 1] - among[0], slices.isLog ? 1 : Infinity);
      if (slices.isInside(beyond)) this.outwards(beyond, step, true);
    }
    return true;
  }
}

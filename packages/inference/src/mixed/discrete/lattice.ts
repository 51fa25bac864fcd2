/**
 * Which values of an effect one group's sum takes in, and with what weights. The terms that matter lie round their mode.
 * Where they vary slowly, every h-th term times h has the same sum to rounding: by Poisson's summation formula the error
 * is 2 exp(−2π²σ²/h²) for terms of width σ. A continuous effect's integral is the same sum, with no least h.
 */
import { pnormOp } from "@thetahat/autodiff";
import { SUM_ERROR } from "../../optimise/objective.ts";
import type { ModeSearch, Prior, Search } from "./mode-search.ts";

/** A term's share of the sum that is lost in rounding. */
const NEGLIGIBLE = 2e-16;
/** Terms that jump may come back after this many that are negligible, as where only multiples of 10 are possible. */
const LONGEST_GAP = 16;
/** In sds of an effect's distribution, how far from its mean another mode is looked for. */
const COVER = { whole: 10, continuous: 5 };
/** Where no possible value was found, a distribution with an sd below this is gone through value by value. */
const SEARCHED_SD = 10;
/** Nodes to a width. At half as many the error is 2e-7, */
const NODES_PER_WIDTH = 1.8;
/** so a rule that is within this of the one with half its nodes is right to 1e-12 or better. */
const AGREEMENT = 1e-6;
/** The first values of a support, which all have the weight 1. */
const DIRECT = 64;
/** A change of stride is spread over a normal cdf whose sd is `strides` new strides, and which is cut off at `sds`. */
const TRANSITION = { strides: 2, sds: 8 };
/** A stride has this many binary digits after its first, so that the nodes are exact beyond 2⁵³. */
const STRIDE_BITS = 4;
/** A continuous effect's nodes start to spread out from this many widths, for the sake of long tails. */
const EVEN_WIDTHS = 6;

/** Nodes, each known by a number t. */
interface Lattice {
  /** The step between values, or 0 if that varies. */
  readonly stride: number;
  readonly centre: number;
  next(t: number, direction: number): number;
  value(t: number): number;
  /** `isCoarse` asks for the rule that has half these nodes. */
  weight(t: number, isCoarse: boolean): number;
}

class Even implements Lattice {
  readonly centre = 0;

  constructor(
    protected readonly mode: number,
    readonly stride: number,
  ) {}

  next(t: number, direction: number): number {
    return t + direction;
  }

  value(t: number): number {
    return this.mode + this.stride * t;
  }

  weight(t: number, isCoarse: boolean): number {
    return isCoarse && this.stride > 1 ? (t % 2 ? 0 : 2 * this.stride) : this.stride;
  }
}

/** The trapezoid rule in t, for a continuous effect mode + scale · sinh(rate · t). */
class Stretched extends Even {
  constructor(
    mode: number,
    private readonly scale: number,
    private readonly rate: number,
  ) {
    super(mode, 0);
  }

  override value(t: number): number {
    return this.mode + this.scale * Math.sinh(this.rate * t);
  }

  override weight(t: number, isCoarse: boolean): number {
    return (isCoarse ? (t % 2 ? 0 : 2) : 1) * this.scale * this.rate * Math.cosh(this.rate * t);
  }
}

/**
 * For terms that reach from the start of the support to far from it. The stride doubles each time the distance does.
 * The terms are shared among the strides by weights that sum to 1 and are smooth, so that each stride's part varies slowly.
 */
class Graded implements Lattice {
  readonly stride = 0;
  readonly centre: number;

  /** `sd` is a transition's, in strides. */
  constructor(
    private readonly origin: number,
    mode: number,
    private readonly sd: number,
  ) {
    this.centre = mode - origin - ((mode - origin) % this.strideAt(mode - origin));
  }

  private strideAt(t: number): number {
    const transitions = t / (2 * TRANSITION.sds * this.sd);
    return transitions < 2 ? 1 : 2 ** Math.floor(Math.log2(transitions));
  }

  next(t: number, direction: number): number {
    return direction > 0 ? t + this.strideAt(t) : t - this.strideAt(t - this.strideAt(t) / 2);
  }

  value(t: number): number {
    return this.origin + t;
  }

  weight(t: number, isCoarse: boolean): number {
    let weight = 1;
    for (let stride = 2; t > 0 && t % (stride / 2) === 0; stride *= 2) {
      // The share of the term that goes to this stride and to longer ones.
      const z = t / ((isCoarse ? 0.5 : 1) * this.sd * stride) - TRANSITION.sds;
      const share = Math.abs(z) < TRANSITION.sds ? pnormOp.evaluate(z) : +(z > 0);
      weight += share * (t % stride ? -stride / 2 : stride / 2);
    }
    return weight;
  }
}

function latticeFor({ isWhole, lo }: Prior, mode: number, width: number, fineness: number): Lattice {
  const nodesPerWidth = NODES_PER_WIDTH * fineness;
  if (!isWhole) {
    const scale = EVEN_WIDTHS * (width > 0 && width < Infinity ? width : 1);
    return new Stretched(mode, scale, 1 / (EVEN_WIDTHS * nodesPerWidth));
  }
  if (mode - lo <= Math.max(DIRECT, TRANSITION.sds * width || 0))
    return new Graded(lo + DIRECT, mode, TRANSITION.strides * fineness);
  const unit = 2 ** Math.max(0, Math.floor(Math.log2(width / nodesPerWidth)) - STRIDE_BITS);
  return new Even(mode, unit * Math.floor(width / nodesPerWidth / unit) || 1);
}

/** Goes up from the mode until the terms are negligible, then down, and last to the support's first value. */
export class Walk implements Search {
  readonly lattice: Lattice;
  isOver = false;
  value = 0;
  /** The value's, or −∞ once the walk is over. */
  logWeight = 0;
  private readonly prior: Prior;
  private readonly isRough: boolean;
  /** It passes these values however small their terms. */
  private readonly lowest: number;
  private readonly highest: number;
  private t: number;
  /** 0 at the support's first value. */
  private direction = 1;
  private weight = 1;
  private negligibleTerms = 0;
  /** The largest log so far, and in units of that term, the sum and its difference from the coarser rule's. */
  private largest = -Infinity;
  private total = 0;
  private error = 0;

  /** With `takesEveryValue`, no whole number stands for its neighbours. */
  constructor(search: ModeSearch, fineness: number, takesEveryValue: boolean) {
    const { prior, width } = search;
    const { isWhole, mean, sd } = prior;
    const isLost = Number.isNaN(search.mode) && isWhole && sd > 0 && sd < SEARCHED_SD;
    const mode = isLost ? search.inside(mean) : search.mode;
    const cover = sd * (isWhole ? COVER.whole : COVER.continuous);
    const ends = (prior.hasModes || isLost) && cover < Infinity ? [mean - cover, mean + cover] : [mode, mode];
    this.prior = prior;
    this.isRough = prior.isRough || isLost;
    this.lowest = Math.min(ends[0], mode);
    this.highest = Math.max(ends[1], mode);
    this.lattice =
      this.isRough || (isWhole && takesEveryValue) ? new Even(mode, 1) : latticeFor(prior, mode, width, fineness);
    this.t = this.lattice.centre;
    this.ask();
  }

  /** Whether the nodes were close enough. Far from the maximum the logs are so large that their own rounding is the greater error. */
  get isSettled(): boolean {
    return !(Math.abs(this.error) > (AGREEMENT + SUM_ERROR * Math.abs(this.largest)) * this.total);
  }

  tell(log: number): void {
    const { lattice, direction, value, weight } = this;
    if (!direction) {
      this.turn();
      return;
    }
    if (log > this.largest) {
      const shrink = Math.exp(this.largest - log);
      this.total *= shrink;
      this.error *= shrink;
      this.largest = log;
    }
    const term = Math.exp(log - this.largest) || 0;
    this.total += weight * term;
    this.error += (lattice.weight(this.t, true) - weight) * term;
    this.t = lattice.next(this.t, direction);
    // A graded lattice gives some nodes almost no weight, so the term is judged by the step.
    const matters = term * Math.abs(lattice.value(this.t) - value) > NEGLIGIBLE * this.total;
    this.negligibleTerms = matters ? 0 : this.negligibleTerms + 1;
    const isPast = direction > 0 ? value >= this.highest : value <= this.lowest;
    if (isPast && this.negligibleTerms > (this.isRough ? LONGEST_GAP : 0)) this.turn();
    else this.ask();
  }

  private ask(): void {
    this.value = this.lattice.value(this.t);
    if (this.value > this.prior.lo && this.value <= this.prior.hi) {
      this.weight = this.lattice.weight(this.t, false);
      this.logWeight = this.weight === 1 ? 0 : Math.log(this.weight);
    } else this.turn();
  }

  private turn(): void {
    if (this.direction > 0) {
      this.direction = -1;
      this.negligibleTerms = 0;
      this.t = this.lattice.next(this.lattice.centre, -1);
      this.ask();
      return;
    }
    this.isOver = !this.direction || this.prior.lo === -Infinity;
    this.direction = 0;
    this.value = this.prior.lo;
    this.logWeight = this.isOver ? -Infinity : 0;
  }
}

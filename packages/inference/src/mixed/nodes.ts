/** How many nodes the quadrature has: as many as asked for, or by default as many as make a difference. */
import { refuseUsage } from "../base/options.ts";
import { grouped } from "../base/wording.ts";
import { gaussHermite, MOST_NODES, type Rule, stretchedRule } from "../numerics/quadrature-rules.ts";
import type { Integrand } from "./integrand.ts";
import type { Integrator } from "./laplace.ts";
import type { Mode } from "./mode.ts";
import type { NodeSums } from "./node-sums.ts";
import { Quadrature, splitQuadrature } from "./quadrature.ts";

/** Nodes in all, and nodes times groups, which is what is held in memory. */
const [MOST_POINTS, MOST_TERMS] = [20_000, 1e8];
/** The default stops short of those. */
const DEFAULT_POINTS = 4_000;
/** From this many nodes an effect, the default takes the integrand to have long tails. */
const STRETCHED_FROM = 30;
const FOR_ONE_EFFECT = [5, 9, 13, 21, 41, 71, 121, 201, 401, 801];
const FOR_SEVERAL = [1, 3, 5, 7, 10, 14, 20, 28, 41, 61, 91, 151];
/** Times √groups: an error e in the log-likelihood shifts an estimate by about e / √groups standard errors. */
const TOLERANCE = { one: 1e-7, several: 1e-6 };
/** For starts and corrections, and for differential equations, where each node is a solution of every group. */
const ROUGH_TOLERANCE = { one: 1e-4, several: 1e-3 };
/** A rough rule jumps where its nodes change. With fewer groups than this, that shows in the differences of its Hessians. */
const LEAST_COARSE_GROUPS = 200;

interface Chosen {
  sums: NodeSums;
  /** Of the effect that has the most. */
  nodes: number;
  /** How much the log-likelihood changed when the last were added. */
  change: number;
  /** The sums before those were added. */
  coarser?(): NodeSums;
}

const defaultRule = (nodes: number): Rule => (nodes >= STRETCHED_FROM ? stretchedRule(nodes) : gaussHermite(nodes));

/** Adds nodes until two rules agree. It gives the last sums, and the change at each count of nodes. */
function refine(
  counts: readonly number[],
  sumsAt: (nodes: number) => NodeSums,
  tolerance: number,
): { sums: NodeSums; changes: number[] } {
  let sums = sumsAt(counts[0]);
  const changes = [Infinity];
  while (changes.length < counts.length && changes[changes.length - 1] > tolerance) {
    const { logSums } = sums;
    sums = sumsAt(counts[changes.length]);
    changes.push(sums.logSums.reduce((sum, x, g) => sum + Math.abs(x - logSums[g]), 0));
  }
  return { sums, changes };
}

/** The nodes are chosen at every θ, since a profile's limit can need more of them than the estimate. */
export class AdaptiveRule implements Integrator {
  private readonly width: number;
  private readonly mostPoints: number;
  private readonly tolerance: number;
  private last: (Chosen & { mode: Mode }) | undefined;

  constructor(
    private readonly integrand: Integrand,
    private readonly asked: number | undefined,
    /** For a density with a kink. */
    private readonly isSplit: boolean,
    private readonly isRough = !!integrand.grouping.data.model.scope.names.equations.rows,
  ) {
    const { size, components } = integrand.grouping;
    this.width = size / components;
    this.mostPoints = Math.min(asked ? MOST_POINTS : DEFAULT_POINTS, MOST_TERMS / components);
    const { one, several } = isRough ? ROUGH_TOLERANCE : TOLERANCE;
    this.tolerance = (this.width > 1 ? several : one) * Math.sqrt(components);
    const most = Math.min(MOST_NODES, Math.floor(this.mostPoints ** (1 / this.width) + 1e-9));
    if (asked && asked > most) refuseUsage(`\`nodes\` can be at most ${most} for this model, not ${grouped(asked)}`);
  }

  /** The rule with a looser tolerance, if that saves most of a grid. */
  coarse(): AdaptiveRule | undefined {
    const { integrand, asked, width, isSplit, isRough } = this;
    const hasMany = integrand.grouping.components >= LEAST_COARSE_GROUPS;
    return width > 1 && hasMany && !asked && !isRough ? new AdaptiveRule(integrand, asked, isSplit, true) : undefined;
  }

  at(mode: Mode): Chosen {
    if (this.last?.mode !== mode) this.last = { mode, ...this.choose(mode) };
    return this.last;
  }

  /** The change that the last nodes made, if it is above `least` times √groups. */
  errorAbove(least: number, mode: Mode | undefined): number | undefined {
    const change = mode ? this.at(mode).change : 0;
    return change > least * Math.sqrt(this.integrand.grouping.components) ? change : undefined;
  }

  /** The greatest share by which the last nodes changed a parameter's curvature. */
  curvatureError(mode: Mode): number {
    const { sums, coarser } = this.at(mode);
    const [fine, coarse] = [sums.jet(2).hessian, coarser?.().jet(2).hessian];
    const shares = Array.from(
      { length: fine.size },
      (_, i) => Math.abs((coarse ?? fine).diagonal(i) / fine.diagonal(i) - 1) || 0,
    );
    return shares.reduce((most, share) => Math.max(most, share), 0);
  }

  private choose(mode: Mode): Chosen {
    const { integrand, asked, width, isSplit } = this;
    if (asked)
      return { nodes: asked, change: 0, sums: new Quadrature(integrand, mode, Array(width).fill(gaussHermite(asked))) };
    if (width > 1) return this.chooseEach(mode);
    const counts = FOR_ONE_EFFECT.filter((nodes) => nodes <= this.mostPoints && (!isSplit || nodes >= STRETCHED_FROM));
    const sumsAt = (nodes: number): NodeSums =>
      isSplit
        ? splitQuadrature(integrand, mode, defaultRule(nodes))
        : new Quadrature(integrand, mode, [defaultRule(nodes)]);
    const { sums, changes } = refine(counts, sumsAt, this.tolerance);
    return {
      sums,
      nodes: counts[changes.length - 1],
      change: changes[changes.length - 1],
      coarser: () => sumsAt(counts[Math.max(0, changes.length - 2)]),
    };
  }

  /** Each effect gets its own count, found with few nodes for the others. One that hardly varies then costs little. */
  private chooseEach(mode: Mode): Chosen {
    const { integrand, width } = this;
    const sumsAt = (counts: readonly number[]): NodeSums => new Quadrature(integrand, mode, counts.map(defaultRule));
    const few: number[] = Array(width).fill(width > 4 ? 1 : width > 2 ? 2 : 3);
    const changes = few.map(
      (_, k) => refine(FOR_SEVERAL, (nodes) => sumsAt(few.with(k, nodes)), this.tolerance).changes,
    );
    const counts = (): number[] => changes.map(({ length }) => FOR_SEVERAL[length - 1]);
    const lastChanges = (): number[] => changes.map((list) => list[list.length - 1]);
    let lost = 0;
    while (counts().reduce((product, nodes) => product * nodes) > this.mostPoints) {
      const losses = lastChanges();
      lost = Math.max(lost, changes[losses.indexOf(Math.min(...losses))].pop() as number);
    }
    const unsettled = changes.flatMap((list) => (list.length === FOR_SEVERAL.length ? list.slice(-1) : []));
    const coarser = (): NodeSums => sumsAt(changes.map(({ length }) => FOR_SEVERAL[Math.max(0, length - 2)]));
    return { sums: sumsAt(counts()), nodes: Math.max(...counts()), change: Math.max(lost, ...unsettled), coarser };
  }

  readonly jet: Integrator["jet"] = (mode, order) => this.at(mode).sums.jet(order);
  readonly scores: Integrator["scores"] = (mode) => this.at(mode).sums.scores();
}

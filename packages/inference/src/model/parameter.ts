import { type Expr, gathered, type Interval, open, variable } from "@thetahat/autodiff";
import type { Place } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import type { Crossing } from "./crossing.ts";

/** What a variable in the graph stands for. */
export interface Reference {
  parameter: Parameter;
  /** For `b[g]`, the factor whose level picks the parameter in each row. */
  factor?: Expr;
  /** For `b["x"]`. */
  level?: { label: string; place: Place };
  /** Set if the level stands for itself in those of some `rows` that have it. If none has, it is 0. */
  among?: { factor: Expr; rows: Expr };
}

const references = new WeakMap<Expr, Reference>();

export const referenceOf = (node: Expr): Reference | undefined => references.get(node);

export const isParameter = (node: Expr): boolean => references.has(node);

export type ParameterOptions = Pick<Parameter, "name" | "place" | "range" | "declared"> &
  Partial<Pick<Parameter, "factor" | "base" | "random" | "levelName">>;

/** A named unknown: one number, or one for each level of a factor. */
export class Parameter {
  readonly name: string;
  readonly place: Place;
  /** Open at both ends: an estimate on a bound is a limit of values inside. */
  readonly range: Interval;
  /** The factor that it was declared with, if it has levels. */
  readonly factor: Expr | undefined;
  /** The level held at 0: a label, `true` for the first in sorted order, or the crossing that says which of its cells are. */
  readonly base: string | true | Crossing | undefined;
  /** The numbers that `set` gives single levels, by their labels as it writes them. */
  readonly fixedLevels: Map<string, Expr> = new Map();
  /** A random effect, which is integrated out and has no place in θ. */
  readonly random: boolean;
  /** Declared, or else made a parameter only by being no other kind of name. */
  readonly declared: boolean;
  readonly levelName: (label: string) => string;
  /** An expression of the data, if the user gave one. */
  start: Expr | undefined;
  /** For a random effect, 1 in the rows where its distribution reads a missing cell. */
  gaps: Expr | undefined;
  /** Stands for it, if it has no levels. */
  readonly variable: Expr;
  private readonly gathers = new Map<Expr, Expr>();
  private readonly levels = new Map<string, Expr>();

  constructor({ name, place, range, factor, base, random = false, declared, levelName }: ParameterOptions) {
    this.name = name;
    this.place = place;
    this.range = open(range.lo, range.hi);
    this.factor = factor;
    this.base = base;
    this.random = random;
    this.declared = declared;
    this.levelName = levelName ?? ((label) => `${name}[${label}]`);
    this.variable = this.register(variable(name, this.range), {});
  }

  /** Whether some level has no place in θ, and is gathered as 0. */
  get hasPinnedLevel(): boolean {
    return this.base !== undefined || this.fixedLevels.size > 0;
  }

  /** Its value in each row. `positions` is the factor as places in a table. */
  gather(factor: Expr, positions: Expr): Expr {
    return cached(this.gathers, factor, () =>
      this.register(gathered(`${this.name}[${factor.name}]`, positions, this.valueRange()), { factor }),
    );
  }

  level(label: string, place: Place = this.place): Expr {
    return cached(this.levels, label, () =>
      this.register(variable(this.levelName(label), this.valueRange(label)), { level: { label, place } }),
    );
  }

  levelAmong(label: string, among: Reference["among"]): Expr {
    const level = { label, place: this.place };
    return this.register(variable(this.levelName(label), this.valueRange(label)), { level, among });
  }

  /** A pinned level is 0, whatever the range of the others. */
  private valueRange(label?: string): Interval {
    const { lo, hi } = this.range;
    const isFree =
      label !== undefined && typeof this.base === "string" && this.base !== label && !this.fixedLevels.size;
    if (!this.hasPinnedLevel || isFree || (lo < 0 && hi > 0)) return this.range;
    return { lo: Math.min(lo, 0), hi: Math.max(hi, 0), loOpen: lo < 0, hiOpen: hi > 0 };
  }

  private register(node: Expr, reference: Omit<Reference, "parameter">): Expr {
    references.set(node, { parameter: this, ...reference });
    return node;
  }
}

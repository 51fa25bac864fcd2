/** The joint log density of the data and the effects' scores, as graphs. It holds no data. */
import {
  anyOf,
  type Expr,
  gathered,
  nonNegative,
  perExpression,
  ROW,
  stabilise,
  substitute,
  variable,
  variablesOf,
  ZERO,
} from "@thetahat/autodiff";
import { effectInputsOf, effectOf, effectsIn } from "../model/effects/statement.ts";
import type { Model, RandomEffect } from "../model/model.ts";
import { type Parameter, type Reference, referenceOf } from "../model/parameter.ts";

/** What is integrated over at each level of one factor: random effects, or under REML a coefficient. */
export interface Stratum {
  /** Absent for a coefficient that has no levels. */
  factor?: Expr;
  members: Parameter[];
  /** Empty for a coefficient, whose prior is flat. */
  effects: RandomEffect[];
  /** The first is by the stratum's own factor. */
  links: Link[];
}

/** One way in which rows read a stratum: by a column, as in `u[g]` and `u[rival]`, or at a named level. */
export interface Link extends Omit<Reference, "parameter"> {
  stratum: Stratum;
  /** For each member, a variable gathered from the vector of all scores. */
  scores: Expr[];
  /** 1 in the rows that read it. */
  active: Expr;
}

export const indexVariable = (): Expr => variable("index", nonNegative, ROW);

export class Joint {
  readonly strata: Stratum[] = [];
  /** A row's weighted log-likelihood given the scores. */
  readonly rowTerm: Expr;
  /** Whether every row belongs to one group, so that the integral is a product of small ones. */
  readonly isGrouped: boolean;

  /** `rewrite` puts an expression in terms of θ, and `integrated` are the coefficients that REML integrates out. */
  constructor(
    readonly model: Model,
    private readonly rewrite: (expr: Expr) => Expr,
    readonly integrated: readonly Parameter[],
  ) {
    for (const effect of model.random) {
      const { parameter } = effect;
      const stratum =
        this.strata.find(({ factor }) => factor === parameter.factor) ?? this.addStratum(parameter.factor);
      stratum.members.push(parameter);
      stratum.effects.push(effect);
    }
    for (const parameter of integrated) this.addStratum(parameter.factor).members.push(parameter);
    for (const stratum of this.strata) this.link(stratum.members[0], { factor: stratum.factor });
    for (const { kind, value, active, place } of model.terms) {
      for (const node of kind === "likelihood" ? effectsIn([value]) : []) {
        const { parameter, ...where } = referenceOf(node) as Reference;
        const effect = effectOf(node);
        const isTied =
          effectInputsOf(effect).length ||
          effect.parents.some((parent) => parent.parameter.factor !== parameter.factor);
        if (node !== effect.effect && isTied)
          model.scope.refuse(
            place,
            `the distribution of \`${parameter.name}\` reads columns, so it can be used only as \`${effect.effect.name}\``,
          );
        for (const reached of [effect, ...effect.parents]) {
          const link = this.link(
            reached.parameter,
            node === effect.effect ? { factor: reached.parameter.factor } : where,
          );
          link.active = anyOf([link.active, active]);
        }
      }
    }
    this.rowTerm = this.inScores(model.rowTerm);
    this.isGrouped = this.links.length === 1;
  }

  get links(): Link[] {
    return this.strata.flatMap(({ links }) => links);
  }

  /** An effect's formula, for the level that a link picks: by default, each effect's own in the row. */
  atLevel(formula: Expr, where?: Omit<Reference, "parameter">): Expr {
    const read = new Set(variablesOf([formula]));
    const effects = this.model.random.filter(({ standardised }) => read.has(standardised));
    const scores = effects.map(({ standardised, parameter }): [Expr, Expr] => [
      standardised,
      this.score(parameter, where ?? { factor: parameter.factor }),
    ]);
    return substitute([formula], new Map(scores))[0];
  }

  /** An expression of the model, ready to evaluate at θ and the scores. */
  inScores(expr: Expr): Expr {
    const values = effectsIn([expr]).map((node): [Expr, Expr] => {
      const { effect, value } = effectOf(node);
      return [node, this.atLevel(value, node === effect ? undefined : referenceOf(node))];
    });
    const internal = this.rewrite(stabilise(substitute([expr], new Map(values))[0]));
    const coefficients = variablesOf([internal]).flatMap((node): [Expr, Expr][] => {
      const reference = referenceOf(node);
      return reference && this.integrated.includes(reference.parameter)
        ? [[node, this.score(reference.parameter, reference)]]
        : [];
    });
    return substitute([internal], new Map(coefficients))[0];
  }

  private addStratum(factor: Expr | undefined): Stratum {
    return this.strata[this.strata.push({ factor, members: [], effects: [], links: [] }) - 1];
  }

  private link(parameter: Parameter, { factor, level }: Omit<Reference, "parameter">): Link {
    const stratum = this.strata.find(({ members }) => members.includes(parameter)) as Stratum;
    const known = stratum.links.find((link) => link.factor === factor && link.level?.label === level?.label);
    if (known) return known;
    const scores = stratum.members.map(({ name }) => gathered(name, indexVariable()));
    const link = { stratum, factor, level, scores, active: parameter.random ? ZERO : this.model.included };
    stratum.links.push(link);
    return link;
  }

  private score(parameter: Parameter, where: Omit<Reference, "parameter">): Expr {
    const { scores, stratum } = this.link(parameter, where);
    return scores[stratum.members.indexOf(parameter)];
  }
}

const cached = perExpression(() => new Map<string, Joint>());

const unchanged = (expr: Expr): Expr => expr;

/** Fits of one model share a joint density, and with it their kernels, unless the data made them recombine coefficients. */
export function jointOf(model: Model, rewrite: (expr: Expr) => Expr, integrated: readonly Parameter[] = []): Joint {
  if (rewrite(model.rowTerm) !== model.rowTerm) return new Joint(model, rewrite, integrated);
  const known = cached(model.rowTerm);
  const key = integrated.map(({ name }) => name).join();
  const joint = known.get(key) ?? new Joint(model, unchanged, integrated);
  known.set(key, joint);
  return joint;
}

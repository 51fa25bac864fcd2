/** The joint log density of the data and the standardised effects z, as graphs. It holds no data. */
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
import { cached } from "../base/cached.ts";
import type { Conditioning } from "../likelihood/conditioning.ts";
import { readsColumns } from "../likelihood/latent.ts";
import { aboutCentres, multipliedOut } from "../likelihood/recentring.ts";
import { rowsReadBy } from "../model/across/dependence.ts";
import { effectOf, effectsIn } from "../model/effects/statement.ts";
import type { Model, RandomEffect } from "../model/model.ts";
import { type Parameter, type Reference, referenceOf } from "../model/parameter.ts";

/** What is integrated over at each level of one factor: random effects, or under REML a coefficient. */
export interface GroupingFactor {
  /** Absent for a coefficient that has no levels. */
  factor?: Expr;
  members: Parameter[];
  /** Empty for a coefficient, whose prior is flat. */
  effects: RandomEffect[];
  /** The first is by the factor's own column. */
  memberships: Membership[];
}

/** One way in which rows belong to the levels of a grouping factor: by a column, as in `u[g]` and `u[rival]`, or at a named level. */
export interface Membership extends Omit<Reference, "parameter"> {
  groupingFactor: GroupingFactor;
  /** For each member, a variable gathered from the vector z. */
  standardised: Expr[];
  /** 1 in the rows that read it. */
  active: Expr;
}

export const indexVariable = (): Expr => variable("index", nonNegative, ROW);

type Rewriting = Pick<Conditioning, "isIdentity" | "rewrite" | "centredEffects">;

export class Joint {
  readonly factors: GroupingFactor[] = [];
  /** A row's weighted log-likelihood given z. */
  readonly rowTerm: Expr;
  /** Whether every row belongs to one group, so that the integral is a product of small ones. */
  readonly isGrouped: boolean;

  /** `integrated` are the coefficients that REML integrates out. */
  constructor(
    readonly model: Model,
    readonly conditioning: Rewriting,
    readonly integrated: readonly Parameter[],
  ) {
    for (const effect of model.random) {
      const { parameter } = effect;
      const own = this.factors.find(({ factor }) => factor === parameter.factor) ?? this.addFactor(parameter.factor);
      own.members.push(parameter);
      own.effects.push(effect);
    }
    for (const parameter of integrated) this.addFactor(parameter.factor).members.push(parameter);
    for (const groupingFactor of this.factors)
      this.membership(groupingFactor.members[0], { factor: groupingFactor.factor });
    for (const term of model.terms) {
      const { kind, value, place } = term;
      for (const node of kind === "likelihood" ? effectsIn([value]) : []) {
        const { parameter, ...where } = referenceOf(node) as Reference;
        const effect = effectOf(node);
        if (node !== effect.effect && readsColumns(effect))
          model.scope.refuse(
            place,
            `the distribution of \`${parameter.name}\` reads columns, so it can be used only as \`${effect.effect.name}\``,
          );
        for (const reached of [effect, ...effect.parents]) {
          const own = { factor: reached.parameter.factor };
          const membership = this.membership(reached.parameter, node === effect.effect ? own : where);
          membership.active = anyOf([membership.active, rowsReadBy(term)]);
        }
      }
    }
    this.rowTerm = this.inStandardised(model.rowTerm);
    this.isGrouped = this.memberships.length === 1;
  }

  get memberships(): Membership[] {
    return this.factors.flatMap(({ memberships }) => memberships);
  }

  /** An effect's formula, for the level that `where` picks: by default, each effect's own in the row. */
  atLevel(formula: Expr, where?: Omit<Reference, "parameter">): Expr {
    const read = new Set(variablesOf([formula]));
    const effects = this.model.random.filter(({ standardised }) => read.has(standardised));
    const pairs = effects.map(({ standardised, parameter }): [Expr, Expr] => [
      standardised,
      this.standardisedOf(parameter, where ?? { factor: parameter.factor }),
    ]);
    return substitute([formula], new Map(pairs))[0];
  }

  /** An expression of the model, ready to evaluate at θ and z. */
  inStandardised(expr: Expr): Expr {
    const { isIdentity, rewrite, centredEffects } = this.conditioning;
    const centred = isIdentity ? expr : aboutCentres(multipliedOut(expr), centredEffects);
    const values = effectsIn([centred]).map((node): [Expr, Expr] => {
      const { effect } = effectOf(node);
      const { value } = centredEffects.find(({ intercept }) => intercept.effect === node) ?? effectOf(node);
      return [node, this.atLevel(value, node === effect ? undefined : referenceOf(node))];
    });
    const internal = rewrite(stabilise(substitute([centred], new Map(values))[0]));
    const coefficients = variablesOf([internal]).flatMap((node): [Expr, Expr][] => {
      const reference = referenceOf(node);
      return reference && this.integrated.includes(reference.parameter)
        ? [[node, this.standardisedOf(reference.parameter, reference)]]
        : [];
    });
    return substitute([internal], new Map(coefficients))[0];
  }

  private addFactor(factor: Expr | undefined): GroupingFactor {
    return this.factors[this.factors.push({ factor, members: [], effects: [], memberships: [] }) - 1];
  }

  private membership(parameter: Parameter, { factor, level }: Omit<Reference, "parameter">): Membership {
    const groupingFactor = this.factors.find(({ members }) => members.includes(parameter)) as GroupingFactor;
    const known = groupingFactor.memberships.find(
      (membership) => membership.factor === factor && membership.level?.label === level?.label,
    );
    if (known) return known;
    const standardised = groupingFactor.members.map(({ name }) => gathered(name, indexVariable()));
    const active = parameter.random ? ZERO : this.model.included;
    const membership = { groupingFactor, factor, level, standardised, active };
    groupingFactor.memberships.push(membership);
    return membership;
  }

  private standardisedOf(parameter: Parameter, where: Omit<Reference, "parameter">): Expr {
    const { standardised, groupingFactor } = this.membership(parameter, where);
    return standardised[groupingFactor.members.indexOf(parameter)];
  }
}

const joints = perExpression(() => new Map<string, Joint>());

const unchanged: Rewriting = { isIdentity: true, rewrite: (expr) => expr, centredEffects: [] };

/** Fits of one model share a joint density, and with it their kernels, unless the data made them recombine coefficients. */
export function jointOf(model: Model, conditioning: Conditioning, integrated: readonly Parameter[] = []): Joint {
  if (!conditioning.isIdentity) return new Joint(model, conditioning, integrated);
  const key = integrated.map(({ name }) => name).join();
  return cached(joints(model.rowTerm), key, () => new Joint(model, unchanged, integrated));
}

/** Some of the fitted rows, over which an aggregate runs if its weight has their `membership` in it. */
import {
  allNodes,
  type Expr,
  type Frame,
  hasParameter,
  isAcross,
  isAggregate,
  isInput,
  newColumn,
  nonNegative,
  perExpression,
  ROW,
  variablesOf,
} from "@thetahat/autodiff";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { Solution } from "../likelihood/solution.ts";
import { dataVariable } from "../model/data-variables.ts";
import { Dataset } from "../model/dataset.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Model } from "../model/model.ts";
import type { ParameterLayout } from "../model/parameter-layout.ts";
import { SharedAggregatesFrame } from "../model/shared-aggregates.ts";
import type { Target } from "../optimise/objective.ts";
import type { TextColumn } from "../table/table.ts";

const memberships = perExpression(() =>
  dataVariable("level", ROW, { columns: [], read: ({ frame }) => newColumn(frame.rows) }, nonNegative),
);

/** One variable serves every subgroup in turn, so that the kernels are compiled once. */
export const membershipOf = ({ logLik }: Model): Expr => memberships(logLik);

/** The fitted data behind another frame. What that computes is let go with it. */
class Reframed extends Dataset {
  constructor(
    private readonly whole: Dataset,
    override readonly frame: Frame,
  ) {
    super(whole.model, whole.columns);
  }

  override labels(factor: Expr): TextColumn {
    return this.whole.labels(factor);
  }

  override get layout(): ParameterLayout {
    return this.whole.layout;
  }
}

export class Subgroup {
  /** Only its own rows, so that all the subgroups together cost one pass. */
  readonly alone: Dataset;
  /** All the rows, with its own marked. */
  private readonly marked: Dataset;
  private readonly isOverAll: (input: Expr) => boolean;

  constructor(whole: Dataset, members: readonly number[]) {
    const { frame, model } = whole;
    const membership = membershipOf(model);
    this.isOverAll = (input) => isInput(input) && !variablesOf([input]).includes(membership);
    const picked = (variable: Expr): Float64Array => {
      const some = newColumn(members.length).fill(1);
      const all = variable === membership ? undefined : frame.column(variable);
      if (all) for (let i = 0; i < members.length; i++) some[i] = all[members[i]];
      return some;
    };
    const flagged = (variable: Expr): Float64Array => {
      if (variable !== membership) return frame.column(variable);
      const marks = newColumn(frame.rows);
      for (const row of members) marks[row] = 1;
      return marks;
    };
    this.alone = new Reframed(whole, new SharedAggregatesFrame(members.length, picked, frame, this.isOverAll, true));
    this.marked = new Reframed(whole, new SharedAggregatesFrame(frame.rows, flagged, frame, this.isOverAll));
  }

  /** The same fit, in which targets see this subgroup. */
  view(solution: Solution): Solution {
    const { likelihood } = solution;
    const target = (expr: Expr): Target => {
      if (effectsIn([expr]).length) return likelihood.target(expr);

      const needsAll = allNodes([expr]).some(
        (node) => hasParameter(node) && (isAcross(node) || (isAggregate(node) && this.isOverAll(node))),
      );
      return likelihood.target(expr, (needsAll ? this.marked : this.alone).frame);
    };
    const at: Likelihood["at"] = (theta, rows = this.marked.frame) => likelihood.at(theta, rows);
    return { ...solution, likelihood: { ...likelihood, data: this.marked, target, at } };
  }
}

/** What the model's text says about a group's terms as a function of one effect. */
import { derivative, type Expr, postOrder } from "@thetahat/autodiff";
import { templateOf } from "../../distributions/define.ts";
import { type Applied, isDiscrete } from "../../distributions/index.ts";
import { hasBranches } from "../../distributions/trials.ts";
import { isDiscreteEffect } from "../../model/effects/discrete.ts";
import { isBuiltIn } from "../../model/effects/standard-form.ts";
import { effectsIn } from "../../model/effects/statement.ts";
import { isJump, isKink } from "../../model/kinks.ts";
import type { Model, RandomEffect } from "../../model/model.ts";
import { writtenFormulas } from "../../model/structure.ts";

export interface Shape {
  isWhole: boolean;
  /** Whether they have a kink or a jump. */
  isRough: boolean;
  /** Whether they may have several modes. */
  hasModes: boolean;
}

const hasOwnBranches = (applied: Applied): boolean =>
  applied.parts?.some(hasOwnBranches) ??
  (!isBuiltIn(applied) && hasBranches([templateOf(applied.distribution).logpdf]));

/** Zero inflation adds a mode only at the support's first value, which every sum has. */
export const isSingle = (applied: Applied): boolean =>
  applied.parts?.length === 1 ? isSingle(applied.parts[0]) : isBuiltIn(applied);

/** Whether a size such as N / 2 may be a whole number at some values of the effect, and not at others. */
const hasGaps = ({ distribution, args }: Applied, effect: Expr): boolean =>
  args.some((arg, i) => distribution.slots[i].integer && !isCount(derivative(arg, effect)));

const isCount = (slope: Expr): boolean => Number.isInteger(slope.value) || isDiscreteEffect(slope);

export function shapeOf(own: RandomEffect, model: Model): Shape {
  const { effect, applied } = own;
  const reads = (exprs: readonly Expr[]): boolean => effectsIn(exprs).includes(effect);
  const readers = model.uses.map((use) => use.applied).filter(({ args }) => reads(args));
  const written = [...writtenFormulas(model), ...readers.flatMap(({ args }) => args)];
  const isKinked = reads(postOrder(written).filter((node) => isKink(node) || isJump(node)));
  if (!isDiscrete(applied)) {
    if (!isKinked && !own.hasKink) return { isWhole: false, isRough: false, hasModes: false };
    model.scope.refuse(
      own.place,
      `beside a discrete effect the likelihood must be smooth in \`${effect.name}\`, and it has a kink or a jump`,
      "smooth it, as sqrt(x^2 + 0.01) does for abs(x)",
    );
  }
  const all = [applied, ...readers];
  const isRough = isKinked || all.some(hasOwnBranches) || readers.some((reader) => hasGaps(reader, effect));
  const isRaw = model.terms.some(({ observation, value }) => !observation && reads([value]));
  return { isWhole: true, isRough, hasModes: isRough || isRaw || !all.every(isSingle) };
}

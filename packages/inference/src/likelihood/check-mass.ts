import { hasParameter, variesByRow } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { brief } from "../base/wording.ts";
import { type Applied, logDensity } from "../distributions/index.ts";
import { nameOf } from "../model/distribution-calls.ts";
import type { DistributionUse, Model } from "../model/model.ts";
import { faultOf } from "../model/normalisation.ts";
import { checkDerivatives } from "./check-derivatives.ts";
import { previewAt } from "./preview.ts";
import type { Solution } from "./solution.ts";

const components = (applied: Applied): Applied[] => applied.parts?.flatMap(components) ?? [applied];

const checked = new WeakSet<Model>();
const ROWS = 48;

function usesOnlyDensity({ applied, outcome, result }: DistributionUse, { terms, random }: Model): boolean {
  const { observation } = terms.find(({ value }) => value === result) ?? {};
  const isEffect = random.some((effect) => effect.applied === applied);
  if (!observation) return isEffect || (!!outcome && result === logDensity(applied, outcome));
  const { truncation, interval, censoredLeft, censoredRight } = observation;
  return !truncation && !interval && censoredLeft.value === 0 && censoredRight.value === 0;
}

/** Refuses a user's distribution that does not integrate to 1, or that contradicts itself, or a wrong derivative rule, at the estimates. */
export function checkMass({ likelihood, maximum }: Pick<Solution, "likelihood" | "maximum">): void {
  const { model } = likelihood.data;
  for (const { value, place, perRow, active } of model.terms)
    checkDerivatives(value, place, likelihood, maximum.theta, perRow ? active : undefined);
  if (checked.has(model)) return;
  for (const use of model.scope.uses) {
    for (const applied of components(use.applied)) {
      const name = nameOf(applied);
      if (!model.scope.callables.hasDistribution(name)) continue;
      const term = model.terms.find(({ value }) => value === use.result);
      // A density that is not normalised may well have no maximum, and is then judged where the search began.
      const hasMaximum = maximum.converged && !maximum.flats.length;
      const theta = hasMaximum ? maximum.theta : likelihood.search.start(0);
      const inRows = previewAt(likelihood, theta, term?.perRow ? term.active : model.included, ROWS);
      const values = applied.args.map((arg) => inRows(arg)[0]);
      const seen = use.outcome && !hasParameter(use.outcome) && applied === use.applied ? inRows(use.outcome) : [];
      const fault = faultOf(applied.distribution, {
        valueOf: (input, slot) => values[slot] ?? inRows(input)[0],
        outcomes: [...seen]
          .slice(0, applied.args.some(variesByRow) ? 1 : ROWS)
          .filter(Number.isFinite)
          .sort((a, b) => a - b),
        onlyDensity: usesOnlyDensity(use, model),
      });
      if (!fault) continue;
      const reason = `the density of \`${name}(${values.map((x) => brief(x)).join(", ")})\` ${fault.reason}`;
      throw new InputError({ code: "model", place: use.place, reason, hint: fault.hint });
    }
  }
  checked.add(model);
}

/** The models that do not say how to draw new data. */
import { allNodes, and, type Expr, hasParameter, isAggregate, total } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { refuseUsage } from "../base/options.ts";
import { coxTermsOf } from "../model/across/cox.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Term } from "../model/model.ts";
import { columnOf, responsesOf } from "../model/responses.ts";
import { columnsIn } from "../model/validate.ts";

export function cannotSimulate({ place }: Pick<Term, "place">, why: string, hint?: string): never {
  throw new InputError({ code: "usage", place, reason: `this statement cannot be simulated: ${why}`, hint });
}

export function refuseUnsimulable({ model, frame }: Dataset): void {
  const { dependence } = model;
  for (const term of coxTermsOf(model))
    cannotSimulate(
      term,
      "`cox` leaves the distribution of the times unspecified",
      "use a distribution such as `weibull`",
    );
  if (dependence && !dependence.throughEffects && !dependence.throughCorrelation)
    cannotSimulate(dependence, `rows are drawn one at a time, and ${dependence.why}`);
  const raw = model.terms.find(
    ({ kind, observation, value }) => kind === "likelihood" && !observation && hasParameter(value),
  );
  if (raw)
    cannotSimulate(raw, "a `loglik` has no distribution to draw from", "define one with `distribution`, and use ~");
  const { ordered, circular } = responsesOf(model);
  if (!ordered.length) refuseUsage("the model has no observation to simulate");
  const outcomes = ordered.map(({ term, subject }) =>
    subject && term.perRow ? columnOf(subject) : cannotSimulate(term, "its response has no column of its own to write"),
  );
  const outcomeIn = (exprs: readonly Expr[]): string | undefined =>
    columnsIn(exprs).find((name) => outcomes.includes(name));
  ordered.forEach(({ term, observation }, i) => {
    if (observation.interval)
      cannotSimulate(term, "the model does not say how the ends of its censoring intervals arise");
    const chooser = outcomeIn([term.reads[0]]);
    if (chooser)
      cannotSimulate(
        term,
        `its \`where\` reads \`${chooser}\`, which is itself drawn`,
        "write the whole as one distribution, with `truncated` or `zero_inflated`",
      );
    const summarised = outcomeIn(allNodes([term.value]).filter(isAggregate));
    if (summarised) cannotSimulate(term, `it reads a summary of \`${summarised}\`, which is itself drawn`);
    const twin = ordered.find(
      (other, j) => j < i && outcomes[j] === outcomes[i] && frame.scalar(total(and(other.term.active, term.active))),
    );
    if (twin)
      cannotSimulate(term, `line ${twin.term.place.span.line} already draws \`${outcomes[i]}\` in some of its rows`);
  });
  if (circular) cannotSimulate(ordered[ordered.length - 1].term, "its distribution depends on its own outcome");
}

/** The models that do not say how to draw new data. */
import {
  and,
  type Expr,
  hasParameter,
  inputsOf,
  isAggregate,
  isState,
  ONE,
  postOrder,
  total,
  ZERO,
} from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { refuseUsage } from "../base/options.ts";
import { whyComposite } from "../likelihood/composite.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { coxTermsOf } from "../model/across/cox.ts";
import { acrossIn, groupingsIn, pastTheStart, withSteps } from "../model/across/reads.ts";
import { dataAmong } from "../model/data-variables.ts";
import { rowsThatRead } from "../model/missing.ts";
import type { Model, Term } from "../model/model.ts";
import { columnOf, isLag, outcomeColumns, responsesOf } from "../model/responses.ts";
import { columnsIn } from "../model/validate.ts";

export function cannotSimulate({ place }: Pick<Term, "place">, why: string, hint?: string): never {
  throw new InputError({ code: "usage", place, reason: `this statement cannot be simulated: ${why}`, hint });
}

/** A sum within groups needs all its rows at once, and the groups must be known before any row is drawn. */
export function refuseSumsOfOutcomes(exprs: readonly Expr[], model: Model, at: Pick<Term, "place">): void {
  const outcomeIn = (nodes: readonly Expr[]): string | undefined =>
    columnsIn(dataAmong(inputsOf(nodes))).find((name) => outcomeColumns(model).includes(name));
  const summed = outcomeIn(acrossIn(withSteps(pastTheStart(exprs))).filter((node) => !isState(node)));
  if (summed) cannotSimulate(at, `it reads a sum within groups that depends on \`${summed}\`, which is itself drawn`);
  const grouping = outcomeIn(groupingsIn(exprs));
  if (grouping) cannotSimulate(at, `its series are the levels of \`${grouping}\`, which is itself drawn`);
}

export function refuseUnsimulable(likelihood: Likelihood): void {
  const { model, frame } = likelihood.data;
  const { dependence } = model;
  const composite = whyComposite(likelihood);
  if (dependence && composite)
    cannotSimulate(
      dependence,
      `${composite.replace(/^./, (first) => first.toLowerCase())}, so the rows' terms make no likelihood`,
    );
  for (const term of coxTermsOf(model))
    cannotSimulate(
      term,
      "`cox` leaves the distribution of the times unspecified",
      "use a distribution such as `weibull`",
    );
  if (dependence && !dependence.throughEffects && !dependence.throughCorrelation && !dependence.across)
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
  ordered.forEach(({ term, observation, density, given }, i) => {
    if (observation.interval)
      cannotSimulate(term, "the model does not say how the ends of its censoring intervals arise");
    const chooser = outcomeIn([term.reads[0]]);
    if (chooser)
      cannotSimulate(
        term,
        `its \`where\` reads \`${chooser}\`, which is itself drawn`,
        "write the whole as one distribution, with `truncated` or `zero_inflated`",
      );
    const summarised = outcomeIn(
      postOrder(withSteps(pastTheStart([term.value])), (node) => isAggregate(node) || isState(node)).filter(
        isAggregate,
      ),
    );
    if (summarised) cannotSimulate(term, `it reads a summary of \`${summarised}\`, which is itself drawn`);
    refuseSumsOfOutcomes([term.value], model, term);
    const twin = ordered.find(
      (other, j) => j < i && outcomes[j] === outcomes[i] && frame.scalar(total(and(other.term.active, term.active))),
    );
    if (twin)
      cannotSimulate(term, `line ${twin.term.place.span.line} already draws \`${outcomes[i]}\` in some of its rows`);
    const isOwn = (read: Expr): Expr =>
      given.includes(read) && !isLag(read) && columnOf(read) === outcomes[i] ? ONE : ZERO;
    if (!circular && frame.scalar(total(and(term.active, rowsThatRead(density, isOwn)))))
      cannotSimulate(
        term,
        "at the start of a series its distribution reads its own outcome",
        "leave those rows out, as with `where row() > 1`",
      );
  });
  if (circular) cannotSimulate(ordered[ordered.length - 1].term, "its distribution depends on its own outcome");
}

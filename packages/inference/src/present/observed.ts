/** What was fitted, for drawing beside the fit. */
import {
  acrossNodesOf,
  add,
  type Expr,
  eq,
  groupsOf,
  hasParameter,
  ifElse,
  isState,
  joinsRows,
  mul,
  ne,
  not,
  or,
  substitute,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import { type Distributed, parse } from "@thetahat/parser";
import { builtInDistribution, isDiscrete, type Support } from "../distributions/index.ts";
import { acrossIn, groupingsIn, readsSeries } from "../model/across/reads.ts";
import { sourceOf } from "../model/data-variables.ts";
import type { Dataset } from "../model/dataset.ts";
import { isSummed } from "../model/effects/discrete.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Observation, Term } from "../model/model.ts";
import { isLag, rowReads } from "../model/responses.ts";
import { columnsIn, dataReadBy } from "../model/validate.ts";
import { sortedLevels } from "../table/labels.ts";
import { daysIn } from "./dates.ts";
import { type Courses, coursesIn } from "./solutions.ts";

export interface Covariate {
  name: string;
  /** Numbers, or positions in `levels`. */
  values: Float64Array;
  /** Present, and in order, if the column holds text or gives a parameter its levels. */
  levels?: string[];
  /** Whether the column holds dates, and `values` their days since 1970-01-01. */
  dates?: boolean;
  /** Whether only random effects read it. */
  groupsEffects: boolean;
}

/** One `~` statement about the data. Each array has an entry for each of `rows`. */
export interface Observed {
  statement: Distributed;
  discrete: boolean;
  /** Whether it reads effects in a model with a discrete one. No group is then typical. */
  summed: boolean;
  /** Whether its distribution reads earlier rows. */
  lagged: boolean;
  /** Whether it reads other rows through a recursion, a row's number or a sum with parameters, so that no grid can show it. */
  joined: boolean;
  /** Present if it has a recursion within levels: each row's series. */
  series?: Float64Array;
  /** Present if it reads differential equations, and no other rows besides. */
  solution?: Courses;
  /** The fitted rows, counted from 0. */
  rows: Int32Array;
  /** A row that is censored in an interval has its middle, or its one finite end. */
  response: Float64Array;
  weight: Float64Array;
  censored: Float64Array;
  /** Present for a binomial or a beta-binomial whose size is known. */
  trials?: Float64Array;
  /** The columns that its distribution reads, but for the number of trials. */
  covariates: Covariate[];
  /** Present for `cox`: the name under which `predict` takes its time, and the columns of its strata. */
  cox?: { time: string; strata: string[] };
}

const middleOf = ({ lo, hi }: Support): Expr =>
  ifElse(eq(lo, -Infinity), hi, ifElse(eq(hi, Infinity), lo, mul(0.5, add(lo, hi))));

export const modelTextIn = ({ model }: Dataset): string => model.terms[0].place.source;

function observationOf({
  observation,
  cox,
}: Term): (Omit<Observation, "applied"> & { args: readonly Expr[] }) | undefined {
  if (!cox) return observation && { ...observation, args: observation.applied.args };
  return {
    response: cox.time,
    censoredLeft: ZERO,
    censoredRight: not(cox.event),
    args: [cox.predictor, cox.stratum ?? ZERO],
  };
}

/** By default, of the statements that have a distribution. */
export function observedIn(
  data: Dataset,
  terms: readonly Term[] = data.model.terms.filter(({ cox }) => !cox),
): Observed[] {
  const { model, frame, columns } = data;
  const { statements } = parse(modelTextIn(data));
  const factorColumns = (random: boolean): string[] =>
    model.factorUses
      .filter(({ parameter }) => Boolean(parameter.random) === random)
      // The levels of `b[x > 0]` are not those of x.
      .flatMap(({ factor }) => sourceOf(factor).columns.filter((name) => `, ${factor.name}, `.includes(`, ${name}, `)));
  const [ofFixed, ofRandom] = [factorColumns(false), factorColumns(true)];
  return terms.flatMap((term) => {
    const { kind, perRow, place, weight, cox } = term;
    const [observation, applied] = [observationOf(term), term.observation?.applied];
    if (kind !== "likelihood" || !perRow || !observation) return [];
    const { response, args, censoredLeft, censoredRight, interval } = observation;
    const hasTrials =
      ["binomial", "beta_binomial"].map(builtInDistribution).includes(applied?.distribution) && !hasParameter(args[0]);
    const weights = frame.column(weight);
    const rows = Int32Array.from(weights.keys()).filter((row) => weights[row] > 0);
    const fitted = (values: Float64Array): Float64Array => new Float64Array(rows).map((row) => values[row]);
    const exprs = [...args.slice(hasTrials ? 1 : 0), ...model.random.flatMap((effect) => effect.applied.args)];
    const joined = readsSeries(exprs) || acrossNodesOf(exprs).length > 0;
    const groupings = groupingsIn(exprs);
    const series = acrossIn(exprs).filter(isState).map(groupsOf).find(variesByRow);
    // A summary of a group is a function of its label.
    const summaries = joined ? [] : acrossIn(exprs);
    const reads = rowReads([...substitute(exprs, new Map(summaries.map((sum) => [sum, groupsOf(sum)]))), ...groupings]);
    const readPlainly = columnsIn(reads.filter((node) => model.factorUses.every(({ factor }) => factor !== node)));
    const strata = columnsIn([cox?.stratum ?? ZERO]);
    const covariate = (name: string): Covariate => {
      const groupsEffects = ofRandom.includes(name) && !ofFixed.includes(name) && !readPlainly.includes(name);
      const days = daysIn(name, data, statements);
      if (days) return { name, values: fitted(days), dates: true, groupsEffects };
      if (!groupsEffects && ![...ofFixed, ...strata, ...columnsIn(groupings)].includes(name) && !columns.isText(name))
        return { name, values: fitted(columns.numbers(name)), groupsEffects };
      const labels = columns.labels(name);
      const codes = fitted(labels.codes);
      const levels = sortedLevels([...new Set(codes)].flatMap((code) => labels.levels[code] ?? []));
      const positions = new Map(levels.map((level, position) => [level, position]));
      const values = codes.map((code) => positions.get(labels.levels[code]) ?? Number.NaN);
      return { name, values, levels, groupsEffects };
    };
    return {
      statement: statements.find(({ span }) => span.start === place.span.start) as Distributed,
      discrete: !!applied && isDiscrete(applied),
      summed: isSummed(model) && effectsIn(args).length > 0,
      lagged: dataReadBy(args).some(isLag),
      joined,
      ...(series && { series: fitted(frame.column(series)) }),
      solution: readsSeries(exprs) || acrossIn(exprs).some(joinsRows) ? undefined : coursesIn(exprs, data, statements),
      rows,
      response: fitted(frame.column(interval ? ifElse(interval.when, middleOf(interval.range), response) : response)),
      weight: fitted(weights),
      censored: fitted(frame.column(ne(or(or(censoredLeft, censoredRight), interval?.when ?? ZERO), 0))),
      ...(hasTrials && { trials: fitted(frame.column(args[0])) }),
      covariates: columnsIn(reads).map(covariate),
      ...(cox && { cox: { time: cox.timeName, strata } }),
    };
  });
}

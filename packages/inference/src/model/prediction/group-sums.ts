/**
 * Sums within groups, in the rows to predict at. A fitted group keeps its summaries, such as the mean(x, g) that centres
 * x. Any other group is summed over its own rows, and so is a new choice set, whatever its label.
 */
import {
  allOf,
  anyOf,
  asLogProbability,
  divOp,
  type Expr,
  exp,
  GAPS,
  groupsOf,
  hasParameter,
  ifElse,
  ifOp,
  inputsOf,
  isMissing,
  isPositive,
  lazy,
  log,
  logOp,
  mul,
  mulOrZeroOp,
  newColumn,
  not,
  ONE,
  postOrder,
  ROW,
  sub,
  subOp,
  sumBy,
  sumByOp,
  undefinedWhere,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { findLevel } from "../../table/labels.ts";
import { asWritten } from "../across/group-sums.ts";
import { missingSoFar } from "../across/reads.ts";
import { dataVariable, sourceOf } from "../data-variables.ts";
import type { Dataset } from "../dataset.ts";
import { columnsIn } from "../validate.ts";
import { replaced } from "./restate.ts";

type Adapt = (node: Expr) => Expr | undefined;

const sumsIn = (exprs: readonly Expr[]): Expr[] => postOrder(exprs).filter(({ op }) => op === sumByOp);
const isCounted = (node: Expr): boolean => sourceOf(node)?.role === "counted";
const factorOf = (sum: Expr): Expr => sourceOf(groupsOf(sum)).groups as Expr;

/** The sum that a node is a row's share of, or the log of that, as exp(eta) / sum(exp(eta), g) is. */
function wholeOf({ op, args: [part, below] }: Expr): Expr | undefined {
  const whole = op === divOp ? below : op === subOp && below.op === logOp ? below.args[0] : undefined;
  const value = whole?.op === ifOp ? whole.args[2] : whole;
  const sum = value && [value, ...value.args].find((node) => node.op === sumByOp);
  if (sum?.args[0].op !== mulOrZeroOp || !hasParameter(sum)) return undefined;
  const { body, factor = ONE } = asWritten(sum.args[0].args[1]) ?? {};
  const isShare = body === (op === divOp ? part : exp(part)) && value === mul(factor, sum);
  return isShare && isPositive(body.range) ? sum : undefined;
}

export class GroupSums {
  private readonly sums: Expr[];
  private readonly known = new Map<Expr, Expr>();
  /** 1 in the rows that have every cell which the sums read. */
  private readonly complete = lazy(() => {
    const bodies = this.sums.map(({ args: [body] }) => body);
    const adapted = replaced(bodies, (node) => (isCounted(node) ? ONE : this.ofVariable(node)));
    return not(anyOf(adapted.map(missingSoFar)));
  });

  /** `exprs` is all that is to be predicted, and `ofVariable` gives what stands for a variable in the rows of `data`. */
  constructor(
    exprs: readonly Expr[],
    private readonly data: Dataset,
    private readonly ofVariable: Adapt,
  ) {
    this.sums = sumsIn(exprs);
  }

  readonly adapt: Adapt = (node) => {
    if (!this.sums.length || !node.op) return this.ofVariable(node);
    if (node.op === sumByOp) return cached(this.known, node, () => this.summed(node));
    const whole = wholeOf(node);
    return whole && cached(this.known, node, () => this.share(node, whole));
  };

  /** A part of a sum's body, with the rows that count in it here. */
  private within(sum: Expr, expr: Expr): Expr {
    const counts = (counted: Expr): Expr => {
      if (this.data.fittedTo) return this.complete();
      if (!this.data.frame.column(counted).includes(0)) return counted;
      return ifElse(sumBy(counted, groupsOf(sum)), counted, this.complete());
    };
    return replaced([expr], (node) => (isCounted(node) ? counts(node) : this.adapt(node)))[0];
  }

  private summed(sum: Expr): Expr {
    const own = sumBy(this.within(sum, sum.args[0]), groupsOf(sum));
    const { fittedTo: fitted } = this.data;
    if (!fitted) return own;
    const factor = factorOf(sum);
    const isSummary = (other: Expr): boolean =>
      !hasParameter(other) && columnsIn([other]).every((name) => fitted.columns.has(name));
    const all = [...this.sums, ...sumsIn(fitted.model.terms.map(({ value }) => value))];
    if (!all.every((other) => sourceOf(groupsOf(other)).groups !== factor || isSummary(other))) return own;
    const values = this.fittedValues(sum, fitted);
    const { columns } = sourceOf(factor);
    const hasNewGroups = values.some(Number.isNaN);
    const kept = dataVariable("sum", hasNewGroups ? ROW | GAPS : ROW, { columns, read: () => values }, sum.range);
    return hasNewGroups ? ifElse(isMissing(kept), own, kept) : kept;
  }

  /** NaN in the rows whose groups are not fitted ones. */
  private fittedValues(sum: Expr, fitted: Dataset): Float64Array {
    const [from, to] = [fitted, this.data].map((data) => data.labels(factorOf(sum)));
    const byLabel = new Map(
      fitted.learnt("by group", [sum], () => {
        const [values, counts] = fitted.frame.columns([sum, allOf(inputsOf([sum]).filter(isCounted))]);
        const found = new Map<string, number>();
        for (let row = 0; row < values.length; row++)
          if (counts[row]) found.set(from.levels[from.codes[row]], values[row]);
        return [...found];
      }),
    );
    const byCode = to.levels.map(
      (label) => byLabel.get(label) ?? byLabel.get(from.levels[findLevel(from.levels, label)]),
    );
    const column = newColumn(to.codes.length);
    for (let row = 0; row < column.length; row++) column[row] = byCode[to.codes[row]] ?? Number.NaN;
    return column;
  }

  /** Marked as a probability. A row that its sum leaves out has none. */
  private share({ op, args }: Expr, sum: Expr): Expr {
    const [part, whole] = replaced(args, this.adapt);
    const logShare = asLogProbability(op === divOp ? sub(log(part), log(whole)) : sub(part, whole));
    return undefinedWhere(not(this.within(sum, sum.args[0].args[0])), op === divOp ? exp(logShare) : logShare);
  }
}

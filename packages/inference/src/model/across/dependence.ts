import {
  acrossNodesOf,
  allNodes,
  type Expr,
  groupsOf,
  hasParameter,
  isAcross,
  isSolution,
  isState,
  joinsRows,
  ONE,
} from "@thetahat/autodiff";
import type { Dependence, Term } from "../model.ts";
import { columnsIn } from "../validate.ts";

/** The nodes of a term that tie its rows together: those with a parameter, and those that read other rows' outcomes. */
function tiesIn({ value }: Term, outcomes: ReadonlySet<string>): Expr[] {
  return allNodes([value]).filter(
    (node) =>
      isAcross(node) &&
      ((joinsRows(node) && hasParameter(node)) || columnsIn([node]).some((name) => outcomes.has(name))),
  );
}

/** How sums within groups, recursions and `cox` tie the rows together, if they do. */
export function dependenceAcross(terms: readonly Term[]): Dependence | undefined {
  const likelihood = terms.filter(({ kind }) => kind === "likelihood");
  const responses = likelihood.flatMap(({ observation }) => observation?.response ?? []);
  const outcomes = new Set(columnsIn(responses));
  const tied = likelihood.map((term) => ({ term, ties: tiesIn(term, outcomes) })).filter(({ ties }) => ties.length);
  if (!tied.length) return undefined;
  const [{ term, ties }] = tied;
  const all = tied.flatMap((one) => one.ties);
  const why = term.cox
    ? "the risk sets of `cox` tie the rows together"
    : ties.some(isState)
      ? "a recursion ties each row to those before it"
      : ties.some(isSolution)
        ? "a differential equation reads the outcomes of earlier rows"
        : "a sum within groups ties the rows together";
  // A Cox model's rows are independent subjects, and only its likelihood joins them.
  const joining = all.filter((node) => isState(node) || !term.cox);
  const groups = [...new Set(joining.map(groupsOf))];
  return { place: term.place, why, across: { groups, isSequential: joining.every(isState) } };
}

/** 1 in the rows whose values a term reads: its own, those of its groups, or with a recursion or a solution, all of them. */
export const rowsReadBy = ({ value, summed, active }: Term): Expr =>
  acrossNodesOf([value]).some((node) => isState(node) || isSolution(node)) ? ONE : (summed ?? active);

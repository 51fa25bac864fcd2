import { reals, temporary } from "@thetahat/autodiff";
import { parseExpression } from "@thetahat/parser";
import { refuseUsage } from "../../base/options.ts";
import { meanOf } from "../../distributions/index.ts";
import { Columns } from "../../table/columns.ts";
import type { Table } from "../../table/table.ts";
import type { Dataset } from "../dataset.ts";
import { averagedOverEffects } from "../effects/averaging.ts";
import { conditionalMean } from "../effects/conditional-mean.ts";
import { isSummed } from "../effects/discrete.ts";
import type { Formula } from "./restate.ts";

/** The columns that a further expression may name: the fitted ones, and any others of the new rows. */
class JoinedColumns extends Columns {
  constructor(
    table: Table,
    private readonly fitted: Columns,
  ) {
    super({
      names: [...new Set([...fitted.names, ...table.names])],
      rows: fitted.rows,
      column: (name) => (fitted.has(name) ? fitted.raw(name) : table.column(name)),
      lineOf: () => undefined,
    });
  }

  override isText(name: string): boolean {
    return this.fitted.has(name) ? this.fitted.isText(name) : super.isText(name);
  }

  override hasGaps(name: string): boolean {
    return this.fitted.has(name) ? this.fitted.hasGaps(name) : super.hasGaps(name);
  }
}

/** Any expression of a fitted model's names, which may differ by row. */
export function formulaFor(text: string, { model, columns }: Dataset, newRows?: Table): Formula {
  if (typeof text !== "string") refuseUsage("a target must be text, such as `invlogit(a + b * x)`");
  const report = model.reports.find(({ name }) => name === text);
  if (report) return { ...report, uses: model.scope.uses };
  const scope = model.scope.extend(text, newRows ? new JoinedColumns(newRows, columns) : columns);
  const node = parseExpression(text);
  const place = scope.placeOf(node);
  const value = temporary(() => conditionalMean(scope.number(node), place));
  return { name: text, value, range: reals, place, uses: [...model.scope.uses, ...scope.uses] };
}

/** The mean of the distribution of a model's one response, before any censoring or truncation. Discrete effects are averaged over. */
export function responseMean({ model }: Dataset): Formula {
  const [term, other] = model.terms.filter(({ kind }) => kind === "likelihood");
  if (!term?.observation || other || term.observation.truncation) {
    const why = term?.observation?.truncation
      ? "its response is truncated"
      : "it has no single `~` statement for its data";
    refuseUsage(`name what to predict: the model has no one mean, since ${why}`, "give an expression, such as `mu`");
  }
  const { place, observation } = term;
  const given = meanOf(observation.applied);
  const value = (isSummed(model) && averagedOverEffects(given)) || conditionalMean(given, place);
  const uses = [...model.scope.uses, { applied: observation.applied, result: value, place }];
  return { name: "mean", value, range: reals, place, uses };
}

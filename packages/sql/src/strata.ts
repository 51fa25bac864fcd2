/** The kinds of row that a sample must hold if the table does, each as the key that tells them apart. */
import {
  cutAtPredictors,
  type Expr,
  floor,
  gt,
  isCondition,
  isFiniteNumber,
  isMissing,
  isVariable,
  lt,
  ne,
  or,
  postOrder,
} from "@thetahat/autodiff";
import { countedConditions, isRowData, sourceOf, supportEndsOf } from "@thetahat/inference";
import type { Key } from "./keys.ts";
import { variablesRead } from "./needs.ts";
import type { RemoteRows } from "./remote-rows.ts";
import type { Sample } from "./sample.ts";
import { countsLevels } from "./weighted-sample.ts";
import { NoSqlForm } from "./writer.ts";

/** A value is far out if it lies this many widths beyond the range that leaves out this share on each side. */
const FAR = { widths: 3, share: 1e-3 };

const sortedValues = ({ data }: Sample, expr: Expr): Float64Array =>
  data.frame.column(expr).filter(Number.isFinite).sort();

/** Gaps and fractions change how a model is read, and a far value may carry much of the information. */
function conditionsOnColumn(sample: Sample, column: Expr): Expr[] {
  const values = sortedValues(sample, column);
  const cut = Math.floor(FAR.share * values.length);
  const [low = 0, high = 0] = [values[cut], values.at(-1 - cut)];
  const isFar = or(lt(column, low - FAR.widths * (high - low)), gt(column, high + FAR.widths * (high - low)));
  return [isFar, isMissing(column), ...(values.every(Number.isInteger) ? [lt(floor(column), column)] : [])];
}

/**
 * The rows in which a coefficient acts may be few, as under `b * (x > 5)` or `b * treated * female`. So may those in which
 * a function of the data, such as `log(x)` or the 1 / x of `b / x`, has no value.
 */
function conditionsOfTerm(rowTerm: Expr): Expr[] {
  const coefficients = cutAtPredictors([rowTerm]).predictors.flatMap(({ terms }) =>
    terms.map(({ coefficient }) => coefficient),
  );
  const parts = postOrder([rowTerm], isRowData);
  const isFunction = (part: Expr): boolean => isRowData(part) && !isCondition(part) && !isVariable(part);
  return [
    ...parts.filter(isCondition),
    ...[...parts, ...coefficients].filter(isFunction).map((part) => isFiniteNumber(part)),
    ...coefficients.filter((coefficient) => !isVariable(coefficient)).map((coefficient) => ne(coefficient, 0)),
  ];
}

export function strataOf(rows: RemoteRows): Key[] {
  const { lookedUp: sample } = rows;
  const { model } = sample.data;
  const variables = variablesRead(model);
  const columns = variables.flatMap((column) => {
    const { plain } = sourceOf(column);
    return plain && "column" in plain ? { column, field: sample.field(plain.column) } : [];
  });
  const beyondEnds = supportEndsOf(model).map(({ isLow, outcomes }) => {
    const values = sortedValues(sample, outcomes);
    return isLow ? lt(outcomes, values[0] ?? Infinity) : gt(outcomes, values.at(-1) ?? -Infinity);
  });
  const conditions = [
    ...columns.flatMap(({ column }) => conditionsOnColumn(sample, column)),
    ...countedConditions(model),
    ...conditionsOfTerm(model.rowTerm),
    ...beyondEnds,
  ];
  const isWritten = (condition: Expr): boolean => {
    try {
      return isRowData(condition) && !countsLevels([condition]) && rows.writer().terms([condition]).length > 0;
    } catch (error) {
      if (error instanceof NoSqlForm) return false;
      throw error;
    }
  };
  const uses = [
    ...model.factorUses,
    ...model.parameters.flatMap(({ factor }) => (factor ? { factor, active: model.included } : [])),
  ];
  return [
    ...new Set([
      ...variables.filter((variable) => sourceOf(variable).decidedBy).map((variable) => sample.keyOf([variable])),
      ...columns.filter(({ field }) => field.kind === "text").map(({ field }) => sample.wordsOf(field)),
      ...uses.filter(({ active }) => isRowData(active)).map(({ factor, active }) => sample.keyOf([factor, active])),
      ...[...new Set(conditions)].filter(isWritten).map((condition) => sample.keyOf([condition])),
    ]),
  ];
}

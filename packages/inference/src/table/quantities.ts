/** Text that states a quantity, and so is not plainly the name of a group. */
import { isNumeral, isUsualMark } from "@thetahat/data";

/** One number, with signs such as < or $ before it, and a unit after it. */
const QUANTITY = /^(?:[A-Z]{1,2}\$|[<>≤≥=~≈±(+−\p{Sc}\s-])*[.,]?\d[\d.,'’\s]*(?:e[+-]?\d+)?(\D*[23]?)$/u;
const DATE_OR_TIME = /^-?\d+(?:[-/.]\d\d?[-/.]\d+|:\d\d)/;

export const isDateOrTime = (label: string): boolean => DATE_OR_TIME.test(label);
export const isQuantity = (label: string): boolean => QUANTITY.test(label) || isDateOrTime(label);

/**
 * The first label that is no number, if some other is one or most are quantities. Letters after a number are a unit
 * only if they are the same throughout, so `5 mg, 10 mg` are quantities and `1st, 2nd` are not.
 */
export function wordAmongQuantities(levels: readonly string[]): string | undefined {
  const labels = levels.filter((label) => !isUsualMark(label));
  const unitOf = (label: string): string => QUANTITY.exec(label)?.[1].replace(/\P{L}/gu, "") ?? "";
  const hasOneUnit = new Set(labels.map(unitOf).filter(Boolean)).size <= 1;
  const quantities = labels.filter((label) => isQuantity(label) && (hasOneUnit || !unitOf(label)));
  const isNumeric = labels.some(isNumeral) || 2 * quantities.length > labels.length;
  return isNumeric ? labels.find((label) => !isNumeral(label)) : undefined;
}

import { Cholesky, SymmetricMatrix } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { brief, counted, named } from "../base/wording.ts";

/** Another program's results, or `result.covariance()`. `null` marks what that program could not estimate. */
export interface Estimates {
  estimates: Readonly<Record<string, number | null>>;
  vcov: readonly (readonly (number | null)[])[];
  /** The order of `vcov`. By default, that of the keys of `estimates`. */
  names?: readonly string[];
}

function refuse(reason: string, hint?: string): never {
  throw new InputError({ code: "data", reason, hint });
}

const isEntry = (x: unknown): boolean => x === null || Number.isFinite(x);

function orderOf({ estimates, names }: Estimates): readonly string[] {
  const keys = Object.keys(estimates);
  if (names === undefined) {
    // JavaScript lists such keys first, whatever the order in which they were written.
    const numeric = keys.length > 1 ? keys.find((key) => /^(0|[1-9]\d*)$/.test(key)) : undefined;
    if (numeric === undefined) return keys;
    const hint = 'give the order of vcov in a "names" array';
    refuse(`the key "${numeric}" is a whole number, which loses its place among the others`, hint);
  }
  if (!Array.isArray(names)) refuse('"names" must be an array');
  const stray = names.find((name, i) => !Object.hasOwn(estimates, name) || names.indexOf(name) < i);
  if (stray !== undefined)
    refuse(`"names" lists \`${stray}\`${Object.hasOwn(estimates, stray) ? " twice" : ", which has no estimate"}`);
  const absent = keys.filter((key) => !names.includes(key));
  return absent.length ? refuse(`"names" leaves out ${named(absent)}`) : names;
}

/** A printed matrix is rounded, so it may miss symmetry and definiteness by this share of its scale. */
const PRINTED_TOLERANCE = 1e-4;

/** The names in order, their values, and their covariance, with NaN for what is missing. */
export function readEstimates(input: Estimates): { names: readonly string[]; values: number[]; vcov: SymmetricMatrix } {
  const { estimates, vcov }: Partial<Estimates> = input ?? {};
  if (typeof estimates !== "object" || !estimates || Array.isArray(estimates) || !Array.isArray(vcov)) {
    refuse('the estimates must have the form {"estimates": {"a": 1, "b": 2}, "vcov": [[..], [..]]}');
  }
  const names = orderOf(input);
  for (const name of names) if (!isEntry(estimates[name])) refuse(`the estimate of \`${name}\` is not a number`);
  if (vcov.length !== names.length)
    refuse(`there are ${counted(names.length, "estimate")}, but vcov has ${counted(vcov.length, "row")}`);
  const rows: number[][] = vcov.map((row, i) => {
    if (!Array.isArray(row) || row.length !== names.length || !row.every(isEntry))
      refuse(`row ${i + 1} of vcov, for \`${names[i]}\`, must be an array of ${counted(names.length, "number")}`);
    if (row[i] < 0) refuse(`the variance of \`${names[i]}\` is negative: ${brief(row[i])}`);
    return row.map((x) => x ?? Number.NaN);
  });
  rows.forEach((row, i) => {
    for (let j = 0; j < i; j++) {
      if (Math.abs(row[j] - rows[j][i]) > PRINTED_TOLERANCE * Math.sqrt(row[i] * rows[j][j])) {
        refuse(
          `vcov is not symmetric: for \`${names[i]}\` and \`${names[j]}\` it has both ${brief(row[j], 8)} and ${brief(rows[j][i], 8)}`,
        );
      }
      row[j] = (row[j] + rows[j][i]) / 2;
    }
  });
  const matrix = SymmetricMatrix.from(rows);
  const omit = rows.map(
    (row, i) => +(Number.isNaN(row[i]) || row.some((x, j) => Number.isNaN(x) && !Number.isNaN(rows[j][j]))),
  );
  const shift = rows.map((row, i) => PRINTED_TOLERANCE * names.length * row[i] + 1e-300);
  const [weak] = new Cholesky(matrix, { omit, shift }).weak;
  if (weak !== undefined)
    refuse(
      `vcov is not a covariance matrix: its entries for \`${names[weak]}\` would give some combination a negative variance`,
      "check its order, and give more digits",
    );
  return { names, values: names.map((name) => estimates[name] ?? Number.NaN), vcov: matrix };
}

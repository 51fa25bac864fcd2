/** What differs between SQL engines, as plain data. In a template `$1` is the first argument, and `?1` the same as a condition. */

export interface Dialect {
  /** For each of the graph's operations that the engine has, by name. Any other is written in those that it has. */
  operations: Readonly<Record<string, string>>;
  nan: string;
  infinity: string;
  /** A column of numbers as a double, and any column as text. */
  toDouble: string;
  toText: string;
  /** The double that a text spells, or NULL. */
  parseDouble: string;
  /** A text without the white space round it, and with its accents composed. */
  toLabel: string;
  /** Whether a text matches the regular expression `$2`. */
  matches: string;
  /** A condition as the double 0 or 1. */
  indicator: string;
  /** For the log-likelihood itself, whose last digits compare two steps. */
  accurateSum: string;
  /** Uniform on (0, 1), and new in each row. */
  random: string;
  /** What stands round a name. Inside it, it is doubled. */
  quote: string;
  /** What is written for each character that cannot stand as it is between single quotes. */
  escapes: Readonly<Record<string, string>>;
  /**
   * A whole number below 2²⁰ that changes with a row's cells. `$1` of `row` lists them, each through `number` or `text`.
   * A number counts in single precision, since the last digits of a sum in a query differ from scan to scan.
   * Without it, only a change in the number of rows is noticed.
   */
  hash?: { row: string; number: string; text: string };
  /** Whether rows come in the order of their file, table or query. */
  keepsOrder?: boolean;
}

const calls = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, `${name}($1)`]));

/** Standard SQL with IEEE arithmetic, in which log(0) is −∞ and NaN equals nothing. */
export const standardDialect: Dialect = {
  operations: {
    add: "($1 + $2)",
    sub: "($1 - $2)",
    neg: "(- $1)",
    mul: "($1 * $2)",
    div: "($1 / $2)",
    log: "ln($1)",
    pow: "CASE WHEN $1 = 1e0 THEN 1e0 ELSE power($1, $2) END",
    ...calls("sqrt", "exp", "log10", "abs", "floor", "sin", "cos", "tan", "asin", "acos", "atan"),
    "<": "($1 < $2)",
    "<=": "($1 <= $2)",
    "==": "($1 = $2)",
    "!=": "($1 <> $2)",
    and: "(?1 AND ?2)",
    or: "(?1 OR ?2)",
    if: "CASE WHEN ?1 THEN $2 ELSE $3 END",
    isMissing: "($1 <> $1)",
    isFinite: "($1 * 0e0 = 0e0)",
    // What the kernel has an instruction for, and so no expansion.
    square: "($1 * $1)",
    mulOrZero: "CASE WHEN $1 = 0e0 THEN 0e0 ELSE $1 * $2 END",
    min: "CASE WHEN $1 <= $2 THEN $1 WHEN $2 < $1 THEN $2 ELSE $1 + $2 END",
    max: "CASE WHEN $1 >= $2 THEN $1 WHEN $2 > $1 THEN $2 ELSE $1 + $2 END",
  },
  nan: "CAST('NaN' AS DOUBLE)",
  infinity: "CAST('Infinity' AS DOUBLE)",
  toDouble: "CAST($1 AS DOUBLE)",
  toText: "CAST($1 AS VARCHAR)",
  parseDouble: "TRY_CAST($1 AS DOUBLE)",
  toLabel: "trim($1)",
  matches: "regexp_like($1, $2)",
  indicator: "CASE WHEN $1 THEN 1e0 ELSE 0e0 END",
  accurateSum: "sum($1)",
  random: "random()",
  quote: '"',
  escapes: { "'": "''", "\0": "' || chr(0) || '" },
};

export const trinoDialect: Dialect = {
  ...standardDialect,
  operations: {
    ...standardDialect.operations,
    ...calls("log2", "sinh", "cosh", "tanh"),
    isMissing: "is_nan($1)",
    isFinite: "is_finite($1)",
  },
  nan: "nan()",
  infinity: "infinity()",
  toLabel: "normalize(trim($1, chr(9) || chr(10) || chr(13) || chr(32) || chr(160)))",
  hash: {
    row: "bitwise_and(from_big_endian_64(xxhash64(concat(X'', $1))), 1048575)",
    number: "to_ieee754_32(CAST(coalesce($1, nan()) AS REAL))",
    text: "xxhash64(to_utf8(coalesce($1, '')))",
  },
};

/** In DuckDB NaN equals itself and is above every number. */
export const duckdbDialect: Dialect = {
  ...standardDialect,
  operations: {
    ...standardDialect.operations,
    ...calls("log2", "sinh", "cosh", "tanh", "lgamma"),
    "<": "($1 < $2 AND NOT isnan($2))",
    "<=": "($1 <= $2 AND NOT isnan($2))",
    "==": "($1 = $2 AND NOT isnan($2))",
    "!=": "($1 <> $2 OR isnan($2))",
    isMissing: "isnan($1)",
    isFinite: "isfinite($1)",
    min: "CASE WHEN $1 <= $2 AND NOT isnan($2) OR isnan($1) THEN $1 ELSE $2 END",
    max: "greatest($1, $2)",
  },
  toLabel: "nfc_normalize(trim($1, chr(9) || chr(10) || chr(13) || chr(32) || chr(160)))",
  matches: "regexp_matches($1, $2)",
  indicator: "CAST($1 AS DOUBLE)",
  accurateSum: "fsum($1)",
  hash: { row: "(hash($1) >> 44)", number: "TRY_CAST($1 AS FLOAT)", text: "$1" },
  keepsOrder: true,
};

const guarded = (name: string, isInside: string, atZero?: string): string =>
  `CASE WHEN ${isInside} THEN ${name}($1)${atZero ? ` WHEN $1 = 0e0 THEN ${atZero}` : ""} ELSE ${standardDialect.nan} END`;
const logarithm = (name: string): string => guarded(name, "$1 > 0e0", `- ${standardDialect.infinity}`);

/** Before version 2, DuckDB raises an error for an argument outside a function's domain. */
export const oldDuckdbDialect: Dialect = {
  ...duckdbDialect,
  operations: {
    ...duckdbDialect.operations,
    log: logarithm("ln"),
    log2: logarithm("log2"),
    log10: logarithm("log10"),
    lgamma: guarded("lgamma", "$1 <> 0e0", standardDialect.infinity),
    sqrt: guarded("sqrt", "$1 >= 0e0"),
    ...Object.fromEntries(["asin", "acos"].map((name) => [name, guarded(name, "abs($1) <= 1e0")])),
    ...Object.fromEntries(["sin", "cos", "tan"].map((name) => [name, guarded(name, "isfinite($1)")])),
  },
};

/** An argument's own text is never searched for `$1`. */
export const filled = (template: string, args: readonly string[]): string =>
  template.replace(/\$(\d+)/g, (_, place) => args[place - 1]);

export const quotedName = (name: string, { quote }: Dialect): string =>
  quote + name.split(quote).join(quote + quote) + quote;

/** Text is quoted. A number always has an exponent, without which it would be an integer or a decimal. */
export function literal(value: number | string, { escapes, nan, infinity }: Dialect): string {
  if (typeof value === "string") return `'${Array.from(value, (each) => escapes[each] ?? each).join("")}'`;
  if (Number.isNaN(value)) return nan;
  const size = Number.isFinite(value) ? Math.abs(value).toExponential().replace("e+", "e") : infinity;
  return value < 0 ? `(- ${size})` : size;
}

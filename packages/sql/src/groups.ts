/** Clusters of rows, whose scores are summed by GROUP BY. */
import {
  type Expr,
  eq,
  type Frame,
  ifElse,
  Jet,
  lazy,
  mul,
  type Point,
  type RowGroups,
  RowProgram,
  RowSum,
  SymmetricMatrix,
  slopesOf,
  sumOf,
  ZERO,
} from "@thetahat/autodiff";
import { cached, outerProducts } from "@thetahat/inference";
import { filled, literal } from "./dialect.ts";
import { NO_NUMBER } from "./keys.ts";
import { refuseRemote } from "./needs.ts";
import { type Field, missingCodes } from "./relation.ts";
import type { RemoteRows } from "./remote-rows.ts";
import { type Term, term } from "./select.ts";
import { NoSqlForm, type Writer } from "./writer.ts";

/** Each cluster's own totals are fetched only up to this many clusters, and this many entries of their Hessians. */
const MOST = { groups: 10_000, entries: 2e7 };
/** With more parameters, the products of the scores are too many sums for one query. */
const MOST_PARAMETERS = 60;

/** A row's derivative of a term in each entry of θ. */
function scoresOf(rowTerm: Expr, point: Point): Expr[] {
  const { values, designs } = slopesOf(rowTerm);
  const parts = Array.from({ length: point.space.size }, (): Expr[] => []);
  for (const [j, design] of designs.entries())
    for (const { input, column, sign } of design) {
      const slope = mul(sign, mul(values[j], column));
      const [source] = point.sources([input], 1);
      if (input.index)
        for (const [level, position] of point.space.tableOf(input).entries())
          parts[position]?.push(ifElse(eq(input.index, level), slope, 0));
      else if (typeof source === "number") parts[source]?.push(slope);
      else for (const [position, share] of source.gradient.entries()) parts[position].push(mul(share, slope));
    }
  return parts.map(sumOf);
}

/** The same, summed within each of the frames. */
function scoresIn(frames: readonly Frame[], rowTerm: Expr, point: Point): Float64Array[] {
  const { predictors, first } = slopesOf(rowTerm);
  const sum = new RowSum(predictors, ZERO, { first, second: [] });
  const { space } = point;
  const sources = point.sources(sum.inputs, 1);
  return frames.map((frame) => {
    const jet = new Jet(space, 1);
    sum.addTo(
      jet,
      { frame, space, scalar: (input) => point.scalar(input), table: (input) => point.table(input) },
      sources,
    );
    return jet.gradient;
  });
}

export function groupsOf(rows: RemoteRows, field: Field, counted: Expr): RowGroups {
  const { scanner, lookedUp, data } = rows;
  const isNumber = field.kind === "number";
  /** NULL in the rows that are not counted. */
  const keyOf = (writer: Writer): Term => {
    const isCounted = writer.condition(writer.terms([counted])[0]);
    return term(
      `CASE WHEN $1 THEN ${isNumber ? "$2" : filled(scanner.relation.dialect.toLabel, ["$2"])} END`,
      isCounted,
      writer.keyPart({ field }),
    );
  };
  const { codes } = data.columns.labels(field.name);
  const marks = [
    ...(isNumber ? [NO_NUMBER, ...missingCodes(scanner.relation)] : ["", ...(scanner.relation.reading.missing ?? [])]),
    ...lookedUp.cellsOf(field).filter((_, row) => Number.isNaN(codes[row])),
  ];
  const missing = [...new Set(marks)].map((mark) => literal(mark, scanner.relation.dialect));

  let counts: number[] | undefined;
  /** Σ s sᵀ by the database itself, which sends back only that, however many the groups are. */
  const products = (scores: readonly Expr[], point?: Point): SymmetricMatrix => {
    const writer = rows.writer();
    const [ofGroups, ofMissing, ...sums] = scanner.sumsOverGroups(
      writer,
      writer.terms(scores, point),
      keyOf(writer),
      (key, names) => [
        ...["NOT IN", "IN"].map((test) => `CASE WHEN ${key} ${test} (${missing.join(", ")}) THEN 1 ELSE 0 END`),
        ...names.flatMap((name, i) => names.slice(0, i + 1).map((other) => `${name} * ${other}`)),
      ],
    );
    counts = [ofGroups, ofMissing];
    return SymmetricMatrix.from(scores.map((_, i) => sums.splice(0, i + 1)));
  };
  const countOf = (which: number): number => {
    if (!counts) products([]);
    return (counts as number[])[which];
  };

  const frames = lazy((): Frame[] | undefined => {
    const count = countOf(0);
    if (count > MOST.groups || count * data.layout.size ** 2 > MOST.entries) return undefined;
    const scans = new Map<RowProgram, Map<string, Float64Array[]>>();
    return Array.from({ length: count }, (_, group) =>
      rows.part((...pass) => {
        const [program, values] = pass;
        const inputs = [
          program.uniforms.inputs.map((x) => values.scalar(x)),
          program.gathers.map((x) => values.table(x)),
        ];
        const inOrder = (): Float64Array[] =>
          [...rows.scan(pass, keyOf)]
            .filter(([key]) => key !== null)
            .sort(([a], [b]) => (`${a}` < `${b}` ? -1 : 1))
            .map(([, totals]) => totals);
        return cached(
          cached(scans, program, () => new Map()),
          inputs.join(),
          inOrder,
        )[group];
      }),
    );
  });

  return {
    count: () => countOf(0),
    hasMissing: () => countOf(1) > 0,
    frames,
    scoreProducts(point, rowTerm, extra) {
      const { size } = point.space;
      try {
        if (size <= MOST_PARAMETERS) return products([...scoresOf(rowTerm, point), ...(extra ? [extra] : [])], point);
      } catch (error) {
        if (!(error instanceof NoSqlForm)) throw error;
      }
      const each = frames() ?? refuseRemote({ why: "no query can sum this model's scores over so many clusters" });
      const ofExtra = extra && new RowProgram({ sums: [extra], once: true });
      const vectors = scoresIn(each, rowTerm, point).flatMap((scores, group) => [
        ...scores,
        ...(ofExtra ? each[group].run(ofExtra).totals : []),
      ]);
      return outerProducts(Float64Array.from(vectors), size + +!!extra);
    },
  };
}

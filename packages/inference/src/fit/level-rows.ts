/** The rows of a factor with thousands of levels, whose standard errors and limits are worked out when they are first read. */
import { cached } from "../base/cached.ts";
import { type Answer, answer, isUndetermined } from "../intervals/answer.ts";
import { asEstimate, Estimate } from "../intervals/estimate.ts";
import type { Functions } from "../intervals/functions.ts";
import { type Request, requestFor } from "../intervals/method.ts";
import { flatCauses, type Obstacle } from "../intervals/obstacles.ts";
import type { Quantity } from "../intervals/quantity.ts";
import type { Solution } from "../likelihood/solution.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Parameter } from "../model/parameter.ts";
import type { Coordinate } from "../model/parameter-layout.ts";
import type { FitOptions, PipelineOptions } from "./options.ts";

/** A parameter with this many levels has its rows put off. */
const MANY_LEVELS = 200;
/** So does a model only if it has this many such rows. */
const MANY_ROWS = 1000;
/** A level that is undetermined even against this many times its least standard error is taken to be so until it is read. */
const LARGEST_SE = 100;

/** Which quantities are put off. None is if the user has asked for rows by name, or for the work to end by some time. */
export function putOffTest(
  data: Dataset,
  { only, simultaneous, timeLimit, signal, isEager }: PipelineOptions,
): ((quantity: Quantity) => boolean) | undefined {
  const { size, coordinates } = data.layout;
  if (size < MANY_ROWS || only || simultaneous || timeLimit || signal || isEager) return undefined;
  const counts = new Map<Parameter | undefined, number>();
  for (const { parameter } of coordinates) counts.set(parameter, (counts.get(parameter) ?? 0) + 1);
  const total = [...counts.values()].reduce((sum, count) => (count < MANY_LEVELS ? sum : sum + count), 0);
  return total < MANY_ROWS ? undefined : ({ coordinate }) => (counts.get(coordinate?.parameter) ?? 0) >= MANY_LEVELS;
}

const LATER = ["se", "lower", "upper", "method", "gaps", "side", "df", "null", "p", "diagnostics"] as const;

/** A row that becomes an ordinary one when any of the `LATER` fields is read. */
class UnreadEstimate {
  #find: (() => Estimate) | undefined;

  constructor(
    readonly name: string,
    readonly estimate: number | null,
    find: () => Estimate,
    fields: PropertyDescriptorMap,
  ) {
    this.#find = find;
    Object.defineProperties(this, fields);
  }

  /** They are a row's own, so that a copy of it has them. Those that the options rule out are left out. */
  static fields({ side, null: tested }: FitOptions): PropertyDescriptorMap {
    const keys = LATER.filter((key) =>
      key === "side" ? side : (key !== "null" && key !== "p") || tested !== undefined,
    );
    const read = (key: (typeof LATER)[number]): PropertyDescriptor => ({
      enumerable: true,
      configurable: true,
      get(this: UnreadEstimate): unknown {
        return this.#settle()[key];
      },
    });
    return Object.fromEntries(keys.map((key) => [key, read(key)]));
  }

  #settle(): Estimate {
    const row = (this.#find as () => Estimate)();
    for (const key of LATER) Reflect.deleteProperty(this, key);
    this.#find = undefined;
    return Object.assign(this, row);
  }

  [Symbol.for("nodejs.util.inspect.custom")](): Estimate {
    return asEstimate(this as unknown as Estimate);
  }
}
Object.setPrototypeOf(UnreadEstimate.prototype, Estimate.prototype);

export class LevelRows {
  /** How many of the rows that were read have changed what the diagnostics say. */
  revision = 0;
  private readonly values = new WeakMap<Float64Array, Float64Array>();
  private readonly request: Request;
  private readonly fields: PropertyDescriptorMap;
  /** When the last row was finished, and how long it took to check that the data had not changed. */
  private clock = { finished: -Infinity, check: 0 };

  constructor(
    private readonly solution: Solution,
    options: FitOptions,
  ) {
    this.request = requestFor(solution, options);
    this.fields = UnreadEstimate.fields(options);
  }

  /** It is worked out at once unless its estimate, and any obstacle, can be told without its standard error. */
  answerFor(quantity: Quantity): Answer {
    const known = this.solution.maximum.converged && this.withoutLimits(quantity);
    if (!known) return answer(quantity, this.request);
    const find = (): Estimate => {
      const { row, obstacle } = this.read(quantity);
      if (row.diagnostics || obstacle !== unread.obstacle) this.revision++;
      Object.assign(unread, { row, obstacle, isUnread: false });
      return row;
    };
    const row = new UnreadEstimate(quantity.name, known.estimate, find, this.fields) as unknown as Estimate;
    const unread: Answer = { row, obstacle: known.obstacle, isUnread: true };
    return unread;
  }

  private withoutLimits({ coordinate, range }: Quantity): { estimate: number | null; obstacle?: Obstacle } | undefined {
    const { flats, held, iterate, theta } = this.solution.maximum;
    const { position } = coordinate as Coordinate;
    const estimate = this.valuesAt(theta)[position];
    if (!flats.length) return held[position] || !Number.isFinite(estimate) ? undefined : { estimate };
    const f: Functions = {
      values: () => [estimate],
      valuesAt: (point) => [this.valuesAt(point)[position]],
      variances: () => [0],
      squaredSlopes: (steps) => [
        steps.reduce((sum, step) => sum + (this.valuesAt(step, theta)[position] - estimate) ** 2, 0),
      ],
    };
    // The standard error with all else known is less than the true one, so a level that passes against it is determined.
    const least = held[position] ? 0 : iterate.jacobian[position] / Math.sqrt(-iterate.hessian.diagonal(position));
    const obstacle = flatCauses(f, this.solution)(0, estimate, least);
    if (!obstacle) return held[position] ? undefined : { estimate };
    // With a bound, it may tend to that, which is then its estimate.
    const isUnbounded = range.lo === -Infinity && range.hi === Infinity;
    const isClear = isUnbounded && obstacle === flatCauses(f, this.solution)(0, estimate, LARGEST_SE * least);
    return isClear && isUndetermined(obstacle) ? { estimate: null, obstacle } : undefined;
  }

  /** The parameters as they are written, at a point or after a step from one. */
  private valuesAt(vector: Float64Array, from?: Float64Array): Float64Array {
    return cached(this.values, vector, () =>
      this.solution.likelihood.valuesAt(from ? from.map((x, i) => x + vector[i]) : vector),
    );
  }

  /** Borrowed columns are checked after any pause that is longer than the check, and so not for every row of a table. */
  private read(quantity: Quantity): Answer {
    const { watch, likelihood } = this.solution;
    const started = performance.now();
    if (started - this.clock.finished > this.clock.check) {
      likelihood.data.columns.table.borrowed?.checkUnchanged();
      this.clock.check = performance.now() - started;
    }
    watch.restart();
    const found = answer(quantity, this.request);
    this.clock.finished = performance.now();
    return found;
  }
}

/** Works out every row, so that the result's diagnostics are complete. */
export function readAllRows({ estimates }: { estimates: readonly Estimate[] }): void {
  for (const row of estimates) void row.se;
}

import { constant, type Expr, Frame, isAggregate, ONE, type RunControl } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { Columns } from "../table/columns.ts";
import type { TextColumn } from "../table/table.ts";
import { sourceOf } from "./data-variables.ts";
import type { GivenStarts } from "./given-starts.ts";
import type { Model } from "./model.ts";
import { ParameterLayout } from "./parameter-layout.ts";
import { GroupSums } from "./prediction/group-sums.ts";
import { replaced } from "./prediction/restate.ts";

/** A model's view of one table: values for its data variables, and a place in θ for each of its parameters. */
export class Dataset {
  frame: Frame;
  /** False for a saved fit, which answers from what was `learnt`. */
  readonly hasRows: boolean = true;
  onLearnt?: (topic: string, nodes: readonly Expr[], value: unknown) => void;
  /** Set if the table is the user's whole table, and no simulated sample or part of one. */
  isAsGiven = false;
  /** Set for a minibatch, which may hold no row for a term or for a label. */
  isBatch = false;
  starts: GivenStarts = new Map();
  private readonly factors = new Map<Expr, TextColumn>();
  protected ownLayout: ParameterLayout | undefined;

  constructor(
    readonly model: Model,
    readonly columns: Columns,
    control: RunControl = {},
    /** For new rows to predict at: the data that the model was fitted to. */
    readonly fittedTo?: Dataset,
  ) {
    this.frame = new Frame(columns.rows, (variable) => sourceOf(variable).read(this), control);
  }

  get layout(): ParameterLayout {
    this.ownLayout ??= new ParameterLayout(this);
    return this.ownLayout;
  }

  /**
   * Something that later questions need of the rows, named by a topic and the nodes that it is about. It must be plain
   * data, and no row's: a saved fit keeps it.
   */
  learnt<T>(topic: string, nodes: readonly Expr[], compute: () => T): T {
    const value = compute();
    this.onLearnt?.(topic, nodes, value);
    return value;
  }

  /** The data-only expression behind a variable, such as a clock or a factor. New rows keep the fitted rows' summaries. */
  computed(expr: Expr): Float64Array {
    const { fittedTo: fitted, frame } = this;
    if (!fitted) return frame.column(expr);
    const kept = (node: Expr): Expr | undefined =>
      isAggregate(node) ? constant(fitted.frame.scalar(node)) : undefined;
    const { adapt } = new GroupSums([expr], this, kept);
    return frame.column(replaced([expr], (node) => kept(node) ?? adapt(node))[0]);
  }

  labels(factor: Expr): TextColumn {
    return cached(this.factors, factor, () => sourceOf(factor).labels?.(this) as TextColumn);
  }
}

/** A table before its model is whole, for questions about the data alone. All the rows are taken to be fitted. */
export const unfitted = (columns: Columns): Dataset => new Dataset({ rowWeight: ONE } as Model, columns);

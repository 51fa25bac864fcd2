import { SHARED_ROWS, startThreads } from "@thetahat/autodiff";
import { parse, type Model as Tree } from "@thetahat/parser";
import type { Watch } from "../base/watch.ts";
import { Columns } from "../table/columns.ts";
import { type Data, toTable } from "../table/table.ts";
import { Dataset } from "./dataset.ts";
import { givenStarts } from "./given-starts.ts";
import type { Model } from "./model.ts";
import type { ModelOptions } from "./options.ts";
import { readModel } from "./read-model.ts";
import { refuseSummaryRows } from "./summary-rows.ts";
import { explainedByColumns } from "./unquoted-columns.ts";

const MOST_ENTRIES = 8;

/** A model's text, with the models read from it so far. Each, and every kernel built from it, serves any table that suits it. */
export class ModelCache {
  readonly tree: Tree;
  private readonly entries: { model: Model; key: unknown[] }[] = [];

  /** `data` serves only to explain a syntax error that the name of one of its columns causes. */
  constructor(
    readonly source: string,
    data?: Data,
  ) {
    try {
      this.tree = parse(source);
    } catch (error) {
      throw explainedByColumns(error, toTable(data).names);
    }
  }

  bind(data: Data | undefined, options: ModelOptions, watch: Watch): Dataset {
    const columns = new Columns(toTable(data));
    // A thread takes about as long to start as a model takes to read.
    if (columns.rows >= SHARED_ROWS) startThreads(watch.threads);
    const dataset = new Dataset(this.modelFor(columns, options), columns, watch);
    const { dependence, scope } = dataset.model;
    if ((dependence && !dependence.throughEffects) || scope.names.equations.rows) columns.requireEachRow();
    dataset.isAsGiven = true;
    if (!options.keepSummaryRows) refuseSummaryRows(dataset);
    if (options.start) dataset.starts = givenStarts(dataset, options.start);
    return dataset;
  }

  private modelFor(columns: Columns, options: ModelOptions): Model {
    const constants = Object.entries(options.set ?? {});
    const { distributions, functions, files } = options;
    const key = [constants.join("\0"), distributions, functions, files];
    const known = this.entries.find(
      (entry) => entry.key.every((part, i) => part === key[i]) && entry.model.scope.data.suits(columns),
    );
    if (known) return known.model;
    const extensions = { distributions, functions, files };
    try {
      const model = readModel({ source: this.source, tree: this.tree, extensions }, columns, new Map(constants));
      if (this.entries.unshift({ model, key }) > MOST_ENTRIES) this.entries.pop();
      return model;
    } catch (error) {
      throw explainedByColumns(error, columns.names);
    }
  }
}

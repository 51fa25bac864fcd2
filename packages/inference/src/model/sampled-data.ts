import type { Expr, Frame } from "@thetahat/autodiff";
import type { TextColumn } from "../table/table.ts";
import { Dataset } from "./dataset.ts";
import type { ParameterLayout } from "./parameter-layout.ts";

/** Some whole groups of a data set, which `frame` is a sample of. */
export class SampledData extends Dataset {
  constructor(
    private readonly whole: Dataset,
    frame: Frame,
  ) {
    super(whole.model, whole.columns);
    this.frame = frame;
  }

  override get layout(): ParameterLayout {
    return this.whole.layout;
  }

  override labels(factor: Expr): TextColumn {
    return { ...this.whole.labels(factor), codes: this.frame.column(factor) };
  }
}

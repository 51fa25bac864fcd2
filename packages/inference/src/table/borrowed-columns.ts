import { borrow } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { type ColumnScan, scanColumn } from "./scan.ts";

/** Long columns that are read where the caller keeps them. A later question must find them as they were. */
export class BorrowedColumns {
  private readonly taken = new Map<string, ColumnScan & { values: Float64Array }>();

  take(name: string, array: Float64Array): Float64Array {
    return cached(this.taken, name, () => ({ values: borrow(array, this), ...scanColumn(array) })).values;
  }

  scanOf(name: string): ColumnScan | undefined {
    return this.taken.get(name);
  }

  checkUnchanged(): void {
    for (const [column, { values, fingerprint }] of this.taken) {
      if (Object.is(scanColumn(values).fingerprint, fingerprint)) continue;
      throw new InputError({
        code: "usage",
        cell: { column },
        reason: "this array has changed since the fit, and the question needs the rows that were fitted",
        hint: "a long Float64Array is not copied: fit a copy of one that you will reuse",
      });
    }
  }
}

/** From the first row to the last, or back. */
export type Direction = 1 | -1;

/** Where a kernel keeps things in memory, in bytes. It is plain data, so it can be sent to a worker thread. */
export interface Layout {
  /** How many rows the kernel takes at a time. */
  blockRows: number;
  /** Copied to address 0: the constants, each twice to fill a vector, and the lists of operands of the Gram matrices. */
  image: Uint8Array;
  /** The numbers that are fixed for one run, each twice. */
  uniformsAt: number;
  /** The addresses of the scatter tables and then of the gather tables, whose sizes depend on the data. */
  tablesAt: number;
  columnsAt: number[];
  storesAt: number[];
  /** The sums, then the products of the Gram matrices. The scatter tables follow them. */
  totalsAt: number;
  totalsCount: number;
  /** How many numbers each scatter adds to a level. */
  scatterWidths: number[];
  /** Set if each row needs the one before it, in this direction. The states are then the last scatter table. */
  direction?: Direction;
  /** The vector that numbers their series. */
  seriesAt?: number;
}

/** The parameters of every function of a kernel: the bytes of each column to work on, and a weight for the totals. */
export const BYTES = 0;
export const WEIGHT = 1;

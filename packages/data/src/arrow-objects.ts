/** Arrow tables and vectors that are already in memory, from apache-arrow or flechette. They are known by their shape. */

export interface ArrowVector extends Iterable<unknown> {
  readonly length: number;
  readonly nullCount: number;
  readonly type: { readonly typeId: number; readonly precision?: number; readonly scale?: number };
  toArray(): ArrayLike<unknown>;
}

export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChildAt(index: number): unknown;
}

/** From Arrow's Schema.fbs. */
const TYPE = { int: 2, float: 3, decimal: 7, date: 8, timestamp: 10 };
const HALF_PRECISION = 0;

export function isArrowTable(value: unknown): value is ArrowTable {
  const { getChildAt, schema } = Object(value);
  return typeof getChildAt === "function" && Array.isArray(schema?.fields);
}

export function isArrowVector(value: unknown): value is ArrowVector {
  const { toArray, nullCount } = Object(value);
  return typeof toArray === "function" && typeof nullCount === "number";
}

/** apache-arrow's `toArray` gives the raw storage: 0 for a null, bits for a half float, and words for a decimal. */
export function arrowCells(vector: ArrowVector): ArrayLike<unknown> {
  const { typeId, precision, scale = 0 } = vector.type;
  const isPlain = typeId === TYPE.int || (typeId === TYPE.float && precision !== HALF_PRECISION);
  if (isPlain && !vector.nullCount) return vector.toArray();
  const isDate = typeId === TYPE.date || typeId === TYPE.timestamp;
  return Array.from(vector, (cell) => {
    if (typeof cell === "number") return isDate ? new Date(cell) : cell;
    return cell !== null && typeId === TYPE.decimal ? Number(`${String(cell)}e${-scale}`) : cell;
  });
}

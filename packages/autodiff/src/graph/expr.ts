import { closed, type Interval, reals } from "./interval.ts";
import { countStep } from "./polling.ts";
import { noteNode } from "./temporary.ts";

/** A node's level is the union of these flags over the variables below it; a constant has none. */
export const ROW = 1;
export const PARAMETER = 2;
/** One number for a whole data set, such as a column's mean. */
export const DATA_SCALAR = 4;
/** A column with missing or infinite cells. */
export const GAPS = 8;

/** Maps an expression to its derivative in the variable at hand. */
export type Differentiator = (expr: Expr) => Expr;

/** All that is known about one operation. */
export interface Op {
  readonly name: string;
  /** Where each argument may lie. Its length is the number of arguments. */
  readonly domain: readonly Interval[];
  readonly evaluate: (...args: number[]) => number;
  /** The derivative of `node`, which applies this operation. Called only if some argument's derivative is not zero. */
  readonly derivative: (node: Expr, d: Differentiator) => Expr;
  /** Holds every value that the operation takes while its arguments stay in these ranges. */
  readonly range: (...args: Interval[]) => Interval;
  /** An exact algebraic identity, applied when a node is built. */
  readonly simplify?: (...args: Expr[]) => Expr | undefined;
  /** The same function in simpler operations, for a kernel or a database that lacks it. Otherwise a kernel calls `evaluate`. */
  readonly expand?: (...args: Expr[]) => Expr | undefined;
  /** For each argument, what it must be to give `value`, beside the `other` argument. Of two roots, the positive one. */
  readonly inverse?: readonly ((value: Operand, other: Operand) => Expr)[];
  /** For a continuous function whose slope jumps: what changes sign there. */
  readonly kink?: (...args: Expr[]) => Expr;
  /** Whether it is a step function. */
  readonly jumps?: boolean;
  readonly commutative?: boolean;
  /**
   * `aggregate`: a sum over rows, a leaf to every walk but substitution. `across`: has a value in each row, made from
   * other rows, and is a leaf to whatever evaluates one row. `machine`: exists only inside a kernel.
   */
  readonly role?: "aggregate" | "across" | "machine";
  /** Set if it reads other rows, but its arguments with a parameter are the same in all of them, so the chain rule holds row by row. */
  readonly isChained?: boolean;
}

let nextId = 0;

/** A node of the immutable, hash-consed graph: equal expressions other than constants are the same object. */
export class Expr {
  readonly id: number = nextId++;
  /**
   * The nodes whose youngest varying argument is this one. Keeping the table here, and not in one place for the
   * process, lets a model's whole graph be collected with its variables.
   */
  parents: Map<number, Expr> | undefined = undefined;

  constructor(
    /** Absent from constants and variables. */
    readonly op: Op | undefined,
    readonly args: readonly Expr[],
    readonly level: number,
    readonly range: Interval,
    /** A constant's value. */
    readonly value: number = Number.NaN,
    /** A variable's name. */
    readonly name: string = "",
    /** For a variable that is looked up in a table row by row, the column of positions. */
    readonly index: Expr | undefined = undefined,
  ) {}
}

export type Operand = Expr | number;

const noArgs: readonly Expr[] = [];

export function constant(value: number): Expr {
  const node = new Expr(undefined, noArgs, 0, closed(value, value), value);
  noteNode(node, noArgs);
  return node;
}

export const lift = (x: Operand): Expr => (typeof x === "number" ? constant(x) : x);
export const ZERO: Expr = constant(0);
export const ONE: Expr = constant(1);

/** Every call makes a new variable, whatever its name. */
export function variable(name: string, range: Interval = reals, level: number = PARAMETER): Expr {
  return new Expr(undefined, noArgs, level, range, Number.NaN, name);
}

/** A parameter that differs by row: entry `index` of a table. */
export function gathered(name: string, index: Expr, range: Interval = reals): Expr {
  return new Expr(undefined, noArgs, ROW | PARAMETER, range, Number.NaN, name, index);
}

export const isConstant = (e: Expr): boolean => e.level === 0;
export const isValue = (e: Expr, value: number): boolean => e.level === 0 && e.value === value;
export const isZero = (e: Expr): boolean => isValue(e, 0);
export const isVariable = (e: Expr): boolean => e.op === undefined && e.level !== 0;
export const isAggregate = (e: Expr): boolean => e.op?.role === "aggregate";
export const isAcross = (e: Expr): boolean => e.op?.role === "across";
/** A node through which a row's derivatives depend on other rows' arguments. */
export const joinsRows = (e: Expr): boolean => isAcross(e) && !e.op?.isChained;
/** A leaf that needs a value from outside. */
export const isInput = (e: Expr): boolean => isVariable(e) || isAggregate(e);
/** A leaf of one row's expression: an input, or a node that reads other rows. */
export const isRowInput = (e: Expr): boolean => isInput(e) || isAcross(e);
export const variesByRow = (e: Expr): boolean => (e.level & ROW) !== 0;
export const hasParameter = (e: Expr): boolean => (e.level & PARAMETER) !== 0;
export const same = (a: Expr, b: Expr): boolean => a === b || (isConstant(a) && isValue(b, a.value));

const opIds = new WeakMap<Op, number>();

const constantValue = new Float64Array(1);
const constantWords = new Int32Array(constantValue.buffer);

/** Equal nodes have the same hash, of 30 bits. */
function hashOf(op: Op, args: readonly Expr[]): number {
  let hash = opIds.get(op);
  if (hash === undefined) {
    hash = nextId++;
    opIds.set(op, hash);
  }
  for (let i = 0; i < args.length; i++) {
    const { id, level, value } = args[i];
    constantValue[0] = level ? id : value || 0;
    hash = Math.imul(Math.imul(hash ^ constantWords[0], 0x85ebca6b) ^ constantWords[1], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash >>> 2;
}

const isApplication = (node: Expr, op: Op, args: readonly Expr[]): boolean =>
  node.op === op &&
  node.args.length === args.length &&
  node.args.every(
    (arg, i) => same(arg, args[i]) || (isConstant(arg) && isConstant(args[i]) && Object.is(arg.value, args[i].value)),
  );

/** The node that applies `op` to `args`: an equal one if there is one. */
function shared(op: Op, args: readonly Expr[], level: number): Expr {
  let owner: Expr | undefined;
  for (let i = 0; i < args.length; i++) if (!isConstant(args[i]) && (!owner || args[i].id > owner.id)) owner = args[i];
  if (owner) owner.parents ??= new Map();
  const table = owner?.parents;
  let key = hashOf(op, args);
  for (let known = table?.get(key); known; known = table?.get(++key)) if (isApplication(known, op, args)) return known;
  const node = new Expr(op, args, level, op.range(...args.map((arg) => arg.range)));
  table?.set(key, node);
  noteNode(node, args, table, key);
  return node;
}

/** Builds a node: folds constants, applies the operation's identities, and shares an equal node if there is one. */
export function apply(op: Op, ...operands: Operand[]): Expr {
  countStep();
  // `map` gives another kind of array once it is optimised, and all the code that reads arguments is then compiled again.
  const args = operands as Expr[];
  for (let i = 0; i < args.length; i++) args[i] = lift(operands[i]);
  let level = op.role === "machine" || op.role === "across" ? ROW : 0;
  for (let i = 0; i < args.length; i++) level |= args[i].level;
  if (op.role === "aggregate") level = (level & ~ROW) | DATA_SCALAR;
  if (level === 0) {
    const folded = constant(op.evaluate(...args.map((arg) => arg.value)));
    noteNode(folded, args);
    return folded;
  }
  if (op.commutative && (isConstant(args[1]) || (!isConstant(args[0]) && args[1].id < args[0].id))) args.reverse();
  return op.simplify?.(...args) ?? shared(op, args, level);
}

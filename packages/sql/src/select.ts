/** A graph of SQL expressions as nested selects, in which whatever is read twice is a column of an inner one. */
import { filled } from "./dialect.ts";

/** A table of constants, joined to the rows on its first columns. */
export interface Join {
  keys: readonly Term[];
  /** As literals: those that the keys are compared with, and then the values. */
  columns: (readonly string[])[];
}

export interface Term {
  /** `$1` stands for the first argument. With none, the text is used as it is. */
  template: string;
  args: readonly Term[];
  /** Set if it is one of the table's own columns, which only the innermost select can read. */
  isColumn?: boolean;
  /** Set if it sums over the rows, and so belongs in the outermost select. */
  isAggregate?: boolean;
  /** Set if it is a column of a join, by its place. Its arguments are the join's keys. */
  joined?: { join: Join; column: number };
}

export const term = (template: string, ...args: Term[]): Term => ({ template, args });

/** Engines limit the depth of an expression, and the size of the code that they compile for one. */
const MOST_INLINE = 60;

/** Arguments first. It does not recurse, since a long sum is deep. */
function inOrder(roots: readonly Term[]): Term[] {
  const order = new Set<Term>();
  const stack = roots.toReversed();
  while (stack.length) {
    const top = stack[stack.length - 1];
    const waiting = top.args.filter((arg) => !order.has(arg));
    if (waiting.length) stack.push(...waiting.toReversed());
    else order.add(stack.pop() as Term);
  }
  return [...order];
}

function usesOf(order: readonly Term[], roots: readonly Term[]): Map<Term, number> {
  const uses = new Map<Term, number>();
  const add = (used: Term): unknown => uses.set(used, (uses.get(used) ?? 0) + 1);
  roots.forEach(add);
  for (const { template, args } of order)
    for (const [, place] of args.length ? template.matchAll(/\$(\d+)/g) : []) add(args[Number(place) - 1]);
  return uses;
}

/** A column of one select, which the outer ones pass on as far as `lastLayer`. */
interface Named {
  name: string;
  definition: string;
  layer: number;
  lastLayer: number;
}

/** A term as others write it, with the columns that this text reads. */
interface Written {
  text: string;
  size: number;
  reads: readonly Named[];
}

const layerAfter = (reads: readonly Named[]): number => reads.reduce((most, { layer }) => Math.max(most, layer), 0) + 1;

function joinClause({ keys, columns }: Join, name: string, textOf: (key: Term) => string): string {
  const rows = columns[0].map((_, row) => `(${columns.map((column) => column[row]).join(", ")})`);
  const matches = keys.map((key, k) => `${textOf(key)} = ${name}.k${k}`).join(" AND ");
  return `\nLEFT JOIN (VALUES ${rows.join(", ")}) AS ${name} (${columns.map((_, k) => `k${k}`).join(", ")}) ON ${matches}`;
}

/**
 * What follows FROM, and each root's text in a select from that. A root among `named` is a plain column there, as GROUP BY
 * needs.
 */
export function nested(
  table: string,
  roots: readonly Term[],
  named: readonly Term[] = [],
): { from: string; texts: string[] } {
  const order = inOrder(roots);
  const uses = usesOf(order, roots);
  const written = new Map<Term, Written>();
  const writtenOf = (each: Term): Written => written.get(each) as Written;
  const columns: Named[] = [];
  const joins = new Map<Join, { name: string; layer: number }>();
  for (const node of order) {
    const { template, args, isColumn, joined } = node;
    const parts = args.map(writtenOf);
    const reads = [...new Set(parts.flatMap((part) => part.reads))];
    const size = parts.reduce((sum, part) => sum + part.size, 1);
    const layer = isColumn ? 0 : layerAfter(reads);
    if (joined && !joins.has(joined.join)) joins.set(joined.join, { name: `j${joins.size + 1}`, layer });
    const own = joined ? `${joins.get(joined.join)?.name}.k${joined.column}` : template;
    const text =
      joined || !args.length
        ? own
        : filled(
            template,
            parts.map((part) => part.text),
          );
    const isShared = args.length > 0 && !node.isAggregate && ((uses.get(node) ?? 0) > 1 || size > MOST_INLINE);
    if (!(isColumn || joined || isShared || named.includes(node))) {
      written.set(node, { text, size, reads });
      continue;
    }
    for (const read of reads) read.lastLayer = Math.max(read.lastLayer, layer - 1);
    const column = { name: `v${columns.length + 1}`, definition: text, layer, lastLayer: layer };
    columns.push(column);
    written.set(node, { text: column.name, size: 1, reads: [column] });
  }
  const depth = layerAfter(columns);
  for (const root of roots) for (const read of writtenOf(root).reads) read.lastLayer = depth;
  let from = `${table} AS t`;
  for (let layer = 0; layer < depth; layer++) {
    const list = columns
      .filter((column) => column.layer <= layer && layer <= column.lastLayer)
      .map((column) => (column.layer === layer ? `${column.definition} AS ${column.name}` : column.name));
    const clauses = [...joins]
      .filter(([, at]) => at.layer === layer)
      .map(([join, { name }]) => joinClause(join, name, (key) => writtenOf(key).text));
    from = `(\nSELECT ${list.join(", ") || "1 AS v0"} FROM ${from}${clauses.join("")}\n) AS t${layer}`;
  }
  return { from, texts: roots.map((root) => writtenOf(root).text) };
}

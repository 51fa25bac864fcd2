/**
 * A node is kept by its arguments, so that an equal one can be shared. A question about a long-lived model would thus
 * leave its own nodes behind. They, and all that is made from them, are taken out of the tables when it is answered.
 */

type Table = Map<number, unknown>;

let question: { own: Set<object>; entries: [Table, number][]; isReading: boolean } | undefined;

/** Told of each new node but a variable, and of where it is kept. */
export function noteNode(node: object, args: readonly object[], table?: Table, key = 0): void {
  if (!question) return;
  const { own, entries, isReading } = question;
  if (!isReading && !args.some((arg) => own.has(arg))) return;
  own.add(node);
  if (table) entries.push([table, key]);
}

/** Runs a question. What it builds from the model alone stays, for the next one. */
export function withTemporaryNodes<T>(run: () => T): T {
  if (question) return run();
  const entries: [Table, number][] = [];
  question = { own: new Set(), entries, isReading: false };
  try {
    return run();
  } finally {
    question = undefined;
    for (const [table, key] of entries) table.delete(key);
  }
}

/** The nodes that `read` makes are the question's own, if one is running. */
export function temporary<T>(read: () => T): T {
  const current = question;
  if (!current || current.isReading) return read();
  current.isReading = true;
  try {
    return read();
  } finally {
    current.isReading = false;
  }
}

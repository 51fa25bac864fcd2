/** A script for threads.test.ts. It prints how many results one long sum gave, and whether workers took part. */
import * as ad from "../index.ts";

const rows = 8 * ad.SHARED_ROWS + 1;
const [x, level] = ["x", "level"].map((name) => ad.variable(name, ad.reals, ad.ROW));
const [b, u] = [ad.variable("b"), ad.gathered("u", level)];
const eta = ad.add(u, ad.mul(b, x));
// The sine has no vector form, so a worker must find it by name.
const single = ad.add(ad.softplus(eta), ad.sin(eta));
// Of the two recursions, one forgets its start and one does not.
const states = [0.5, 1].map((kept) => {
  const state = ad.stateVariable();
  return ad.recursion(ad.ZERO, [state], [ad.add(ad.mul(kept, state), ad.mul(b, x))])[0];
});
const objective = ad.sumOf([single, ...states.map(ad.sin), ad.sumBy(single, level)].map((term) => ad.total(term)));
const frame = new ad.Frame(rows, (variable) => {
  const column = ad.newColumn(rows);
  for (let row = 0; row < rows; row++) column[row] = variable === x ? Math.cos(row) : row % 3;
  return column;
});
const space = { size: 4, lead: 3, positionOf: () => 3, tableOf: () => Int32Array.of(0, 1, 2) };
const results = new Set<string>();

/** How often the calling thread polled, which it does after each of its own tasks. */
function pass(threads: number): number {
  let polls = 0;
  frame.control = { threads, poll: () => polls++ };
  const { value, gradient, hessian } = new ad.Point(frame, space, [0.1, 0.2, 0.3, 0.4]).jet(objective, 2);
  results.add([value, ...gradient, ...hessian.data].join());
  return polls;
}

const alone = pass(1);
const helped = [2, 3].map((threads) => {
  let shared = 0;
  for (let tries = 0; tries < 1000 && shared < 5; tries++) if (pass(threads) < alone - 1) shared++;
  return shared === 5;
});
console.log(JSON.stringify({ distinct: results.size, helped }));

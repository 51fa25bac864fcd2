import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { readTable } from "@thetahat/data";
import { newClaims } from "@thetahat/threads";
import { expect, test } from "vitest";
import { Watch } from "../base/watch.ts";
import { ModelCache } from "../model/model-cache.ts";
import { bound, levelFitter } from "./fit.ts";
import { jobOf } from "./level-threads.ts";
import { take } from "./level-worker.ts";
import { levelsOf } from "./separate-fits.ts";

const TEXT = 'use "rate.model"; k ~ poisson(rate(a[h]))';
const files = (file) => ({ file, source: "function rate(x) = exp(x)" });
// `1.1` and `1.10` are different labels, and level c has a cell that is refused.
const CSV = "g,h,k\na,1.1,3\na,1.10,5\nb,1.1,7\nb,1.10,2\nc,1.1,0.5\nd,1.10,4\n";

/** The levels after the first, and what a worker that had them all to itself would send back. */
async function shared(timeLimit?: number) {
  const [options, cache, watch] = [{ by: "g", files }, new ModelCache(TEXT), new Watch({})];
  const whole = bound(cache, await readTable(CSV), options, watch);
  const [first, ...later] = levelsOf(whole, "g", options, levelFitter(cache));
  first.fit(watch);
  const input = structuredClone(jobOf({ text: TEXT, whole, options, watch }, 1));
  const { port1, port2 } = new MessageChannel();
  take({ input: { ...input, options: { ...input.options, timeLimit } }, claims: newClaims(3), results: port2 });
  const sent = new Map();
  for (let next = receiveMessageOnPort(port1); next; next = receiveMessageOnPort(port1)) sent.set(...next.message);
  port1.close();
  return { sent, own: (task) => ({ summary: structuredClone(later[task].fit(watch)) }) };
}

test("a worker fits a level as the calling thread does, and leaves it one that is refused", async () => {
  const { sent, own } = await shared();
  expect(sent).toEqual(new Map([0, 2].map((task) => [task, own(task)])));
  expect(sent.get(0).summary.estimates.map(({ name, estimate }) => [name, Math.exp(estimate)])).toEqual([
    ["a[1.1]", expect.closeTo(7, 8)],
    ["a[1.10]", expect.closeTo(2, 8)],
  ]);
});

test("a worker sends nothing once the time limit has passed", async () => {
  expect((await shared(1e-9)).sent.size).toBe(0);
});

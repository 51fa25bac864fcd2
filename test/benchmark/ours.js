// Times thetahat as peers/peers.py times a peer: `node ours.js FILE.csv JOB`, where JOB is JSON.
// It is plain JavaScript so that no loader of TypeScript slows the first fit or its threads.
import { readFileSync } from "node:fs";
import { compile, fit } from "thetahat";
import { readTable } from "thetahat/data";

const { text, options, refits } = JSON.parse(process.argv[3]);
const table = await readTable(readFileSync(process.argv[2]));
// Ordinary arrays, as a caller would have them.
const data = Object.fromEntries(table.names.map((name) => [name, table.column(name).slice()]));
const model = refits && compile(text);

function once() {
  const start = performance.now();
  let result;
  for (let k = 0; k < (refits ?? 1); k++) {
    result = model ? model.fit(data, options) : fit(text, data, options);
    if (!result.estimates.length) throw new Error("no estimates");
  }
  return { seconds: (performance.now() - start) / 1000 / (refits ?? 1), logLik: result.logLik };
}

const first = once();
const later = [];
for (const end = performance.now() + 1500; later.length < 7 && performance.now() < end; ) later.push(once().seconds);
const seconds = later.sort((a, b) => a - b)[(later.length - 1) >> 1];
console.log(JSON.stringify({ seconds, first: first.seconds, logLik: first.logLik }));

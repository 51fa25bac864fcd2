/** What `fitAsync`, `save` and `load` cost, in milliseconds. Each is the best of five but the first. */
import { fit, fitAsync, load, save } from "thetahat";
import { logistic } from "../workloads/regression.ts";
import { bestTime, type Ratio } from "./timing.ts";

async function best(measure: () => Promise<number>, runs = 5): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) times.push(await measure());
  return Math.min(...times);
}

async function duration(run: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

/** The longest wait of a timer that is due every millisecond. */
async function longestStall(run: () => Promise<unknown>): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const tick = (): void => {
    [longest, last] = [Math.max(longest, performance.now() - last), performance.now()];
  };
  const timer = setInterval(tick, 1);
  await run();
  clearInterval(timer);
  tick();
  return longest;
}

export async function serverCosts(): Promise<Ratio[]> {
  const [small, large] = [logistic(200, 3), logistic(1e6, 10)];
  const fitSmall = (): Promise<unknown> => fitAsync(small.text, small.data);
  const first = await duration(fitSmall);
  const warm = await best(() => duration(fitSmall), 200);
  const stall = await best(() => longestStall(() => fitAsync(large.text, large.data)));
  const stopping = await best(async () => {
    const controller = new AbortController();
    const running = fitAsync(large.text, large.data, { signal: controller.signal }).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, 20));
    return duration(async () => {
      controller.abort();
      await running;
    });
  });
  const result = fit(large.text, large.data);
  const text = save(result);
  return [
    { name: "the first `fitAsync` of `small`, in ms", ratio: first },
    { name: "a later one, in ms", ratio: warm },
    { name: "the longest stall of the caller during `logistic`, in ms", ratio: stall },
    { name: "from an abort to the rejection, in ms", ratio: stopping },
    { name: "`save` of `logistic`, in ms", ratio: 1000 * bestTime(() => save(result)) },
    { name: "`load` of it, in ms", ratio: 1000 * bestTime(() => load(text)) },
  ];
}

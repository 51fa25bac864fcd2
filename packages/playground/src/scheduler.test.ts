import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Scheduler } from "./scheduler.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function setUp(wanted) {
  const state = { wanted, workers: [], received: [] };
  const newWorker = () => {
    const worker = { jobs: [], postMessage: (job) => worker.jobs.push(job.model), terminate: vi.fn() };
    state.workers.push(worker);
    return worker;
  };
  const scheduler = new Scheduler(newWorker, {
    wanted: () => [{ kind: "roles", model: state.wanted }],
    receive: (job, outcome) => state.received.push([job.model, outcome]),
    busy: () => {},
  });
  const want = (model) => {
    state.wanted = model;
    scheduler.update();
  };
  want(wanted);
  return { ...state, want };
}

test("a quick job keeps its worker, which then skips to the latest question", async () => {
  const { workers, want } = setUp("a");
  want("b");
  want("c");
  workers[0].onmessage({ data: { answer: 1 } });
  await vi.runAllTimersAsync();
  workers[0].onmessage({ data: { answer: 2 } });
  expect(workers.map(({ jobs }) => jobs)).toEqual([["a", "c"]]);
  expect(workers[0].terminate).not.toHaveBeenCalled();
});

test("a slow job that is no longer wanted loses its worker, and a late answer is ignored", async () => {
  const { workers, received, want } = setUp("a");
  want("b");
  vi.runAllTimers();
  workers[0].onmessage({ data: { answer: 1 } });
  await vi.runAllTimersAsync();
  expect(workers[0].terminate).toHaveBeenCalledOnce();
  expect([workers[1].jobs, received]).toEqual([["b"], []]);
});

test("a slow job that is wanted again runs on", () => {
  const { workers, want } = setUp("a");
  want("b");
  want("a");
  vi.runAllTimers();
  expect(workers[0].terminate).not.toHaveBeenCalled();
});

test("a worker that fails is reported once, and not started again and again", async () => {
  const { workers, received } = setUp("a");
  workers[0].onerror({});
  await vi.runAllTimersAsync();
  expect([workers.length, received]).toEqual([1, [["a", { problem: { message: expect.stringContaining("reload") } }]]]);
});

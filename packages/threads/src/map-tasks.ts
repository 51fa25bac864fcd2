/** Tasks whose input and results are plain data, on as many threads as there are. */
import type { MessagePort } from "node:worker_threads";
import { type Claims, claimEach, completeTasks, newClaims } from "./claims.ts";
import type { Helper } from "./pool.ts";
import { node } from "./start.ts";

export interface MapRequest<Input> {
  input: Input;
  claims: Claims;
  results: MessagePort;
}

/** A worker's part in `mapTasks`. */
export function helpToMap<Input>({ claims, results }: MapRequest<Input>, run: (task: number) => unknown): void {
  claimEach(claims, -1, (task) => {
    try {
      results.postMessage([task, run(task)]);
    } catch {
      // The task has no result, so the calling thread runs it again and meets the same error.
    }
  });
  results.close();
}

/** The result of each task. The helpers get `input`, and must make of a task what `run` does. */
export function mapTasks<Input, Result>(
  tasks: number,
  run: (task: number) => Result,
  helpers: readonly Helper<MapRequest<Input>>[],
  input: Input,
): Result[] {
  const claims = newClaims(tasks);
  const ports = helpers.map((helper) => {
    const { port1, port2 } = new (node("node:worker_threads").MessageChannel)();
    helper.postMessage({ input, claims, results: port2 }, [port2]);
    return port1;
  });
  const results: Result[] = [];
  try {
    completeTasks(claims, (task) => {
      results[task] = run(task);
    });
    for (const port of ports) {
      const { receiveMessageOnPort } = node("node:worker_threads");
      for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
        results[next.message[0]] = next.message[1];
    }
  } finally {
    for (const port of ports) port.close();
  }
  return Array.from({ length: tasks }, (_, task) => (task in results ? results[task] : run(task)));
}

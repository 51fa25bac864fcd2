import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readTable } from "thetahat/data";
import { expect } from "vitest";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const dataPath = (name) => `${root}test/data/${name}.csv`;
export const loadData = (name) => readTable(readFileSync(dataPath(name)));

/** Runs the built command, which `npm test` makes first. THETAHAT_CLI names another build of it. */
export function runCli(args, input = undefined) {
  const cli = process.env.THETAHAT_CLI ?? `${root}dist/cli.js`;
  const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...args], {
    cwd: root,
    input,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}

const steps = Array.from({ length: 1500 }, (_, i) => `h${i + 1} = tanh(h${i} * c${i % 12} + d)`);
/** A fit that takes minutes, most of them to compile, for the tests of stopping one. */
export const longFit = {
  model: `h0 = a * x\n${steps.join("\n")}\ny ~ normal(h1500, s)`,
  rows: Array.from({ length: 50 }, (_, i) => ({ x: i / 50, y: Math.sin(i / 7) })),
};

export const rowOf = (result, name) => result.estimates.find((row) => row.name === name);
export const codesOf = (result) => result.diagnostics.map(({ code }) => code);

function compare(actual, expected, tolerance, path, allowsOtherFields) {
  expect(expected, `${path} has no expected value`).toBeDefined();
  if (Number.isFinite(expected)) {
    const error = typeof actual === "number" ? Math.abs(actual - expected) / (Math.abs(expected) || 1) : Infinity;
    expect(error, `${path} is ${actual}, expected ${expected}`).toBeLessThanOrEqual(tolerance);
  } else if (typeof expected === "object" && expected !== null) {
    const keys = Object.keys(expected);
    if ("length" in expected) expect(actual?.length, `the length of ${path}`).toBe(expected.length);
    else if (!allowsOtherFields)
      expect(Object.keys(actual ?? {}).sort(), `the fields of ${path}`).toEqual(keys.toSorted());
    for (const key of keys) compare(actual?.[key], expected[key], tolerance, `${path}.${key}`, allowsOtherFields);
  } else expect(actual, path).toBe(expected);
}

/**
 * Each number is within `tolerance` of the expected one, relative to it (absolutely for 0). Anything else is equal, and
 * no entry is missing or extra.
 */
export const expectClose = (actual, expected, tolerance = 1e-6, path = "value") =>
  compare(actual, expected, tolerance, path, false);

/** The same for only the fields that `expected` names, as of a result's row. A list must still be whole. */
export const expectFields = (actual, expected, tolerance = 1e-6, path = "value") =>
  compare(actual, expected, tolerance, path, true);

/** Holds the gradient and Hessian at θ to central differences, and returns them with the value. */
export function expectDerivatives(evaluate, theta) {
  const { value, gradient, hessian } = evaluate(theta, 2);
  const step = 1e-5;
  theta.forEach((x, i) => {
    const [up, down] = [x + step, x - step].map((moved) => evaluate(theta.with(i, moved), 1));
    expect((up.value - down.value) / (2 * step)).toBeCloseTo(gradient[i], 4);
    for (let j = 0; j < theta.length; j++)
      expect((up.gradient[j] - down.gradient[j]) / (2 * step)).toBeCloseTo(hessian.get(i, j), 4);
  });
  return { value, gradient, hessian };
}

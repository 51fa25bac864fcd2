import { execFileSync, spawnSync } from "node:child_process";
import fc from "fast-check";
import { check, compile, fit, InputError, predict } from "thetahat";
import { readTable } from "thetahat/data";
import { describe, expect, test } from "vitest";
import { codesOf, dataPath, expectClose, longFit, root, runCli } from "../../support.ts";

const line = "y ~ normal(a + b * x, s)";
const points = { x: [1, 2, 3, 4, 5], y: [1, 3, 2, 5, 4] };

describe("a result", () => {
  test("gives a row by its name, and suggests one for a slip", () => {
    const result = fit(`${line}; report slope = b`, points);
    expectClose(result.get("slope").estimate, 0.8);
    expect(() => result.get("slop")).toThrow("did you mean `slope`?");
  });

  test("prints as the command does", async () => {
    const csv = "x,y\n1,1\n2,3\n3,2\n4,5\n5,4";
    expect(`${fit(line, await readTable(csv))}\n`).toBe(runCli(["fit", "-e", line, "-"], csv).stdout);
  });

  test("outlives the signal of its fit", () => {
    const controller = new AbortController();
    const result = fit(line, points, { signal: controller.signal });
    controller.abort();
    expect(result.interval("b", { method: "profile" }).method).toBe("profile");
    expectClose(predict(result).estimate[0], 1.4);
    expect(() => fit(line, points, { signal: controller.signal })).toThrow("aborted");
  });

  test("keeps nothing of the questions that it is asked", () => {
    const script = `import { fit, predict } from "${root}dist/index.js";
      const result = fit("function f(x) = a + b * x; y ~ poisson(exp(f(x)))", ${JSON.stringify(points)});
      const ask = (from) => {
        for (let x = from; x < from + 1; x += 0.001) {
          result.interval(\`exp(f(\${x}))\`);
          predict(result, undefined, { data: { x: [x] } });
        }
        gc();
        return process.memoryUsage().heapUsed;
      };
      const [, before, after] = [1, 2, 3].map(ask);
      console.log((after - before) / 1000);`;
    const bytes = execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script]);
    // The engine's own compiled code accounts for some hundreds.
    expect(Number(bytes)).toBeLessThan(1000);
  });
});

test("the time limit holds while the model is read", () => {
  const result = fit(longFit.model, longFit.rows, { timeLimit: 1e-6 });
  expect([codesOf(result), result.diagnostics[0].message]).toEqual([
    ["not-converged"],
    expect.stringContaining("was read"),
  ]);
});

describe("starts as an option", () => {
  // The sign of `a` is not determined, so each fit stays on the side where it starts.
  const model = compile("param a[g] start 1; y ~ normal(a[g]^2, 1)");
  const data = { g: ["p", "p", "q", "q"], y: [3, 5, 8, 10] };
  const estimates = (start) => model.fit(data, { start, method: "delta" }).estimates.map((row) => row.estimate);

  test("win over the text, for a parameter or for each of its levels", () => {
    expectClose(estimates(undefined), [2, 3]);
    expectClose(estimates({ a: -1 }), [-2, -3]);
    expectClose(estimates({ "a[p]": 1, "a[q]": -1 }), [2, -3]);
  });

  test("must name parameters, and lie in their ranges", () => {
    expect(() => fit(line, points, { start: { c: 1 } })).toThrow("`c`, which is no parameter");
    expect(() => fit(line, points, { start: { s: -1 } })).toThrow("`s` starts at -1");
  });
});

describe("data", () => {
  test("64-bit integers are numbers while they are exact, and labels beyond", () => {
    const exact = fc.bigInt({ min: -(2n ** 53n) + 1n, max: 2n ** 53n - 1n });
    const result = fit(line, points);
    const column = (x) => predict(result, "a", { data: { x } }).column("x");
    const property = fc.property(fc.array(exact, { minLength: 2 }), (x) => {
      expect([...column(BigInt64Array.from(x).subarray(1))]).toEqual(x.slice(1).map(Number));
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
    expect(column(BigUint64Array.of(2n ** 64n - 1n, 2n ** 53n + 1n))).toEqual([
      "18446744073709551615",
      "9007199254740993",
    ]);
  });

  test("`readTable` takes an ArrayBuffer, a view and a Blob", async () => {
    const { buffer } = new TextEncoder().encode("x\n7\n");
    for (const content of [buffer, new DataView(buffer), new Blob([buffer])])
      expect([...(await readTable(content)).column("x")]).toEqual([7]);
  });

  const strange = [
    null,
    3,
    true,
    new Map(),
    new Date(),
    Symbol(),
    () => 1,
    [3],
    { x: new DataView(new ArrayBuffer(8)) },
  ];
  test.each(strange.map((value) => [value]))("%s is refused as data, as a file and as a model", async (value) => {
    expect(() => fit(line, value)).toThrow(InputError);
    expect(() => check(value)).toThrow(InputError);
    await expect(readTable(value)).rejects.toThrow(InputError);
  });

  test("`readTable` refuses an option that it does not have", () =>
    expect(readTable("x\n1", { delimeter: "," })).rejects.toThrow("did you mean `delimiter`?"));
});

test.runIf(process.platform === "linux")("a fit within 8 GB of address space gives the same bits", () => {
  const model = "random u[Subject] ~ normal(0, tau); Reaction ~ normal(a + b * Days + u[Subject], s)";
  const args = ["fit", "-e", model, dataPath("sleepstudy"), "--json"];
  const limited = ['ulimit -v 8388608 && exec "$0" "$@"', process.execPath, `${root}dist/cli.js`, ...args];
  const { status, stdout, stderr } = spawnSync("sh", ["-c", ...limited], { encoding: "utf8" });
  expect({ status, stdout, stderr }).toEqual({ ...runCli(args), status: 0 });
});

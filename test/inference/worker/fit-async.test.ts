import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fitAsync as fitAsyncInSource } from "thetahat";
import { describe, expect, test } from "vitest";
import { codesOf, dataPath, expectClose, longFit, root } from "../../support.ts";

// Only a build has the worker's script.
const { fit, fitAsync, InputError, load, predict, primitive, save } = await import(`${root}dist/index.js`);
const { readTable } = await import(`${root}dist/data.js`);

const line = "y ~ normal(a + b * x, s)";
const points = { x: [1, 2, 3, 4, 5], y: [1, 3, 2, 5, 4] };
const file = (name) => () => readTable(readFileSync(dataPath(name)));
const csv = (text) => () => readTable(text);
const files = (path) => ({ file: path, source: "function f(t) = a + b * t * z" });

describe("gives what `fit` gives", () => {
  test.each([
    ["rows", line, () => points.x.map((x, i) => ({ x, y: points.y[i] })), {}, "a / b"],
    ["no data", "loglik 7 * log(p) + 3 * log(1 - p); param p in (0, 1)", () => undefined, {}, "logit(p)"],
    [
      "random effects",
      "random u[Subject] ~ normal(0, tau); Reaction ~ normal(a + b * Days + u[Subject], s)",
      file("sleepstudy"),
      { reml: true },
      'a + u["308"]',
    ],
    ["clusters", "Reaction ~ normal(a + b * Days, s)", file("sleepstudy"), { cluster: "Subject" }, "a / b"],
    ["separation", "y ~ bernoulli(invlogit(a + b * x))", () => ({ x: [1, 2, 3, 4], y: [0, 0, 1, 1] }), {}, "-a / b"],
    ["a kink", "loglik -abs(y - m)", () => points, {}, "2 * m"],
    ["levels as they are spelt", "y ~ normal(m[g], 1)", csv("g,y\n1.1,1\n1.10,2\n1.1,3"), {}, 'm["1.10"]'],
    ["a reader's notes", "y ~ normal(m[g], 1)", csv("g,y,h\nMale,1,a\nmale,2,A\nMale,3,a"), {}, 'm["Male"]'],
    [
      "columns that only a used file names",
      'use "f.model"; y ~ normal(f(x), s)',
      () => ({ ...points, z: [1, 1, 2, 2, 1] }),
      { files },
      "a + b",
    ],
  ])("for %s", async (_, model, data, options, target) => {
    const [here, there] = [fit(model, await data(), options), await fitAsync(model, await data(), options)];
    expect(JSON.stringify(there)).toBe(JSON.stringify(here));
    expect(there.estimates).toStrictEqual(here.estimates);
    const answers = [here, there].map((result) => result.interval(target));
    expectClose({ ...answers[1] }, { ...answers[0] }, 1e-9);
  });

  test("for separate fits, one of which is refused", async () => {
    const data = await readTable("g,y\na,1\na,3\nb,-1\nb,2");
    const [here, there] = [
      fit("y ~ poisson(m)", data, { by: "g" }),
      await fitAsync("y ~ poisson(m)", data, { by: "g" }),
    ];
    expect(there).toStrictEqual(here);
    expect(there.diagnostics[0].message).toContain("Line 4");
  });

  test("for a refusal, with its line", async () => {
    const error = await fitAsync("y ~ poisson(m)", await readTable("y\n1\n2\n-3")).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.toJSON()).toMatchObject({ code: "data", line: 4 });
  });

  test("for more fits at once than there are workers", async () => {
    const means = Array.from({ length: 20 }, (_, i) => i + 1);
    const results = await Promise.all(means.map((m) => fitAsync("y ~ normal(m, 1)", { y: [m - 1, m + 1] })));
    expectClose(
      results.map((result) => result.get("m").estimate),
      means,
      1e-12,
    );
  });

  test("with no worker's script, and where threads are forbidden", async () => {
    expectClose((await fitAsyncInSource(line, points)).get("b").estimate, 0.8);
    const permission = process.allowedNodeEnvironmentFlags.has("--permission")
      ? "--permission"
      : "--experimental-permission";
    const script = `import { fitAsync } from "${root}dist/index.js";
      const y = Float64Array.from({ length: 50000 }, (_, i) => i % 5);
      console.log((await fitAsync("y ~ poisson(m)", { y }, { threads: 2 })).get("m").estimate);`;
    const args = [permission, "--allow-fs-read=*", "--no-warnings", "--input-type=module", "-e", script];
    expectClose(Number(execFileSync(process.execPath, args)), 2);
  });
});

test.runIf(process.platform === "linux")("fits at once under a limit on address space neither crash nor print", () => {
  const script = `import { fitAsync } from "${root}dist/index.js";
    const results = await Promise.all([1, 2, 3].map((y) => fitAsync("y ~ poisson(m)", { y: [y] })));
    console.log(results.map((result) => result.get("m").estimate.toFixed(6)).join());`;
  const command = 'ulimit -v 8388608 && exec "$0" --input-type=module -e "$1" 2>&1';
  expect(String(execFileSync("sh", ["-c", command, process.execPath, script]))).toBe("1.000000,2.000000,3.000000\n");
});

test("the caller may change its data once the call is made", async () => {
  const y = Float64Array.of(1, 2, 6);
  const pending = fitAsync("y ~ normal(m, 1)", { y });
  y.fill(0);
  const result = await pending;
  expectClose([result.get("m").estimate, result.interval("mean(y)").estimate], [3, 3]);
});

test.each([fit, fitAsync])("the caller may change its options once the call is made", async (fitter) => {
  const options = { set: { b: 0 } };
  const pending = [1, 2].map((b) => {
    options.set.b = b;
    return fitter(line, points, options);
  });
  options.set.b = 9;
  const [first, second] = await Promise.all(pending);
  // a = mean(y) − b · mean(x)
  expectClose([first.get("a").estimate + 1, second.get("a").estimate], [1, -3]);
  expectClose(
    [first, load(save(first))].map((result) => result.interval("a + b").estimate),
    [1, 1],
  );
});

test("the groups' effects come with the result", async () => {
  const { random } = await fitAsync(
    "random u[Batch] ~ normal(0, t); Yield ~ normal(m + u[Batch], s)",
    await file("dyestuff")(),
  );
  expect(Object.getOwnPropertyDescriptor(random, "effects").value).toHaveLength(6);
});

describe("stops", () => {
  const { model, rows } = longFit;

  test("when its signal is aborted, whether it is running or waiting, and the next fit goes on", async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort("enough") };
    const outcomes = await Promise.allSettled(Array.from({ length: 6 }, () => fitAsync(model, rows, options)));
    expect(new Set(outcomes.map(({ reason }) => reason))).toEqual(new Set(["enough"]));
    expectClose((await fitAsync(line, points)).get("b").estimate, 0.8);
  });

  test("at a timer's signal, at the time limit, and when `onProgress` throws", async () => {
    await expect(fitAsync(model, rows, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
    expect(codesOf(await fitAsync(model, rows, { timeLimit: 0.05 }))).toEqual(["not-converged"]);
    const onProgress = ({ stage }) => {
      throw new RangeError(stage);
    };
    await expect(fitAsync(model, rows, { onProgress })).rejects.toThrow(RangeError);
  });

  test("no later question, once its signal has expired", async () => {
    const controller = new AbortController();
    const result = await fitAsync(line, points, { signal: controller.signal });
    controller.abort();
    expectClose([result.interval("a + b", { method: "profile" }).estimate, predict(result).estimate[0]], [1.4, 1.4]);
  });
});

test("a function made in JavaScript is refused if the model uses it", async () => {
  const functions = { twice: primitive({ name: "twice", value: (x) => 2 * x, derivatives: [() => 2] }) };
  await expect(fitAsync("y ~ normal(twice(m), 1)", points, { functions })).rejects.toThrow(
    "`twice` is made of JavaScript",
  );
  const source = "function f(t) = twice(t)";
  for (const own of [{ "f.model": source }, (file) => ({ file, source })])
    await expect(fitAsync('use "f.model"; y ~ normal(f(m), 1)', points, { functions, files: own })).rejects.toThrow(
      "`twice` is made of JavaScript",
    );
  expectClose((await fitAsync(line, points, { functions, files })).get("b").estimate, 0.8);
});

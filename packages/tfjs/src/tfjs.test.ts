import * as tf from "@tensorflow/tfjs";
import { fit } from "thetahat";
import { columns, logLikelihood, loss } from "thetahat/tfjs";
import { beforeAll, expect, test } from "vitest";
import { expectClose } from "../../../test/support.ts";

beforeAll(() => {
  tf.enableProdMode();
  return tf.setBackend("cpu");
});

const draw = (seed, lo, hi, shape = [40]) => tf.randomUniform(shape, lo, hi, "float32", seed);
const flags = (seed) => draw(seed, 0, 1).greater(0.4).toFloat();
const expectSame = (actual, wanted) => {
  expect(actual.shape).toEqual(wanted.shape);
  const error = actual.sub(wanted).abs().div(wanted.abs().add(1)).max();
  expect(error.dataSync()[0]).toBeLessThan(2e-5);
};

/** Each model's row terms in TensorFlow's own operations, from a value for each row, one shared value, an outcome and a flag. */
const references = {
  "y ~ normal(eta, s)": (eta, s, y) =>
    y
      .sub(eta)
      .div(s)
      .square()
      .mul(-0.5)
      .sub(s.log())
      .sub(Math.log(2 * Math.PI) / 2),
  "d ~ bernoulli(invlogit(eta * s))": (eta, s, _, d) => d.mul(eta.mul(s)).sub(tf.softplus(eta.mul(s))),
  "y ~ weibull(s, exp(eta)) censored right when d == 0": (eta, s, y, d) => {
    const z = y.log().sub(eta).mul(s);
    return d.mul(z.add(s.log()).sub(y.log())).sub(z.exp());
  },
  "y ~ logistic(eta, s) censored left when d == 0 truncated (-inf, 4)": (eta, s, y, d) => {
    const z = y.sub(eta).div(s);
    return tf
      .softplus(eta.sub(4).div(s))
      .sub(tf.softplus(z.neg()))
      .sub(d.mul(tf.softplus(z).add(s.log())));
  },
  "distribution g(t; a > 0, b > 0) = log(a) + b * t - a / b * expm1(b * t)\ny ~ g(exp(eta), s) censored right when d == 0":
    (eta, s, y, d) => d.mul(eta.add(s.mul(y))).sub(eta.exp().div(s).mul(s.mul(y).expm1())),
  "loglik tanh(eta - sum(eta) / count()) * y + sin(s) * erf(eta) where d == 1\ns ~ exponential(2)": (eta, s, y, d) => {
    const centred = eta.sub(eta.mul(d).sum().div(d.sum()));
    return d.mul(centred.tanh().mul(y).add(s.sin().mul(eta.erf()))).add(s.mul(-2).add(Math.LN2).div(40));
  },
};

test.each(Object.entries(references))("%s has the value and the gradients that TensorFlow gives", (text, rows) => {
  const [y, d] = [draw(1, 0.1, 3), flags(2)];
  const ours = logLikelihood(text);
  const at = [draw(3, -1, 1), tf.scalar(0.8)];
  const actual = tf.valueAndGrads((eta, s) => ours({ eta, s }, { y, d }).mul(3))(at);
  const wanted = tf.valueAndGrads((eta, s) => rows(eta, s, y, d).sum().mul(3))(at);
  expectSame(actual.value, wanted.value);
  for (const i of [0, 1]) expectSame(actual.grads[i], wanted.grads[i]);
});

test("a layer trained with a censored loss reaches the maximum that fit finds, and leaks no tensor", async () => {
  const [x, time, status] = [draw(4, -1, 1, [40, 1]), draw(5, 0.1, 3), flags(6)];
  const statement = "time ~ exponential(exp(eta)) censored right when status == 0";
  const network = tf.sequential({
    layers: [tf.layers.dense({ units: 2, inputShape: [1], kernelInitializer: "zeros" })],
  });
  network.compile({
    optimizer: tf.train.sgd(1),
    loss: loss(statement, { labels: ["time", "status"], outputs: ["eta", null] }),
  });
  const labels = tf.stack([time, status], 1);
  const before = tf.memory().numTensors;
  await network.fit(x, labels, { epochs: 100, batchSize: 40, shuffle: false, verbose: 0, yieldEvery: "never" });
  expect(tf.memory().numTensors - before).toBeLessThan(5);
  const { estimates } = fit(`eta = w * x + b\n${statement}`, columns({ x, time, status }));
  expectClose(
    network.getWeights().map((weight) => weight.dataSync()[0]),
    estimates.map(({ estimate }) => estimate),
    1e-4,
  );
});

test("a loss takes several outputs, and averages over the rows that have a label", () => {
  const meanLoss = loss("y ~ normal(m, exp(h))", { labels: ["y"], outputs: ["m", "h"] });
  const labels = tf.tensor2d([[1], [Number.NaN], [4]]);
  const { value, grad } = tf.valueAndGrad((outputs) => meanLoss(labels, outputs))(
    tf.tensor2d([
      [0, 0],
      [5, 0],
      [2, 0],
    ]),
  );
  expectClose(value.dataSync()[0], 1.25 + Math.log(2 * Math.PI) / 2);
  expectSame(
    grad,
    tf.tensor2d([
      [-0.5, 0],
      [0, 0],
      [-1, -1.5],
    ]),
  );
});

test("tensors are data", () => {
  const matrix = tf.tensor2d([
    [1, 2],
    [3, 4],
  ]);
  expect(columns(matrix, ["a", "b"])).toEqual({ a: [1, 3], b: [2, 4] });
  expect(columns({ h: matrix, d: tf.tensor1d([true, false], "bool"), g: ["u", "v"] })).toEqual({
    h1: [1, 3],
    h2: [2, 4],
    d: [1, 0],
    g: ["u", "v"],
  });
});

test.each([
  [{ m: [1, 2, 3], s: [1] }, "`m` has 3 values, but the data has 2 rows"],
  [{ m: [1, 2], s: [1, -1] }, "`s` must be above 0, not -1"],
  [{ m: [1, Number.NaN], s: [1] }, "`m` must be finite"],
  [{ m: [1, 2] }, "no value is given for it"],
  [{ m: [1], s: [1], k: [1] }, "`k` is not a parameter"],
  [{ m: [[1, 2]], s: [1] }, "has the shape [1, 2]"],
])("%j is refused", (given, message) => {
  const tensors = Object.fromEntries(Object.entries(given).map(([name, values]) => [name, tf.tensor(values)]));
  expect(() => logLikelihood("y ~ normal(m, s)")(tensors, { y: [0, 1] })).toThrow(message);
});

test("a mean that would be taken of one value is refused", () => {
  const centred = logLikelihood("y ~ normal(2 * m - mean(m), 1)");
  expect(() => centred({ m: tf.tensor1d([1, 2]) }, { y: [0, 1] })).toThrow("sum(...) / count()");
});

test.each(Object.keys(references))("the second and third derivatives of %s agree with differences", (text) => {
  const [ours, data] = [logLikelihood(text), { y: draw(1, 0.1, 3), d: flags(2) }];
  const [at, direction] = [
    [draw(3, -1, 1), tf.scalar(0.8)],
    [draw(7, -1, 1), tf.scalar(0.3)],
  ];
  const slopeOf = (f) => (eta, s) =>
    tf.addN(
      tf
        .grads(f)([eta, s])
        .map((part, i) => part.mul(direction[i]).sum()),
    );
  // The square makes the gradient that reaches our operation depend on the parameters too.
  const first = slopeOf((eta, s) => ours({ s, eta }, data).square());
  for (const f of [first, slopeOf(first)]) {
    const moved = (step) => f(...at.map((x, i) => x.add(direction[i].mul(step)))).dataSync()[0];
    const difference = (8 * (moved(0.03) - moved(-0.03)) - (moved(0.06) - moved(-0.06))) / 0.36;
    expectClose(slopeOf(f)(...at).dataSync()[0], difference, 1e-3);
  }
});

test("the curvature of a Poisson log-likelihood in its log mean is minus the mean, and leaks no tensor", () => {
  const logLik = logLikelihood("y ~ poisson(exp(eta))");
  const at = tf.tensor1d([0, 1]);
  const before = tf.memory().numTensors;
  const curvature = tf.grad(tf.grad((eta) => logLik({ eta }, { y: [3, 4] })))(at);
  expectClose([...curvature.dataSync()], [-1, -Math.E]);
  expect(tf.memory().numTensors).toBe(before + 1);
});

test("a gradient through the data is refused", () => {
  const logLik = logLikelihood("y ~ normal(m, 1)");
  const slope = (held) => tf.grad((m) => logLik({ m }, { y: held(m.mul(3)) }))(tf.tensor1d([1, 2]));
  expect(() => slope((y) => y)).toThrow("a tensor of the data");
  expect([...slope((y) => y.dataSync()).dataSync()]).toEqual([2, 4]);
});

test.each([
  `y ~ normal(eta, 1) where d == 1; y ~ exponential(exp(eta)) where d == 0`,
  `y ~ normal(eta, 1) where g == "a"; y ~ normal(eta, 2) where g == "b"`,
  `y ~ normal(eta + level(g, "a", "b"), 1)`,
  "y ~ exponential(exp(eta)) censored right when k == 2",
  "z ~ normal(eta, 1); y ~ normal(eta, 1)",
  "loglik -sum((z - eta)^2)",
])("the batches of %s add up to the whole, however few rows they hold", (text) => {
  const data = {
    y: [1.25, 2.5, 3.75, 7.5, 0.5, 2],
    z: [Number.NaN, Number.NaN, 1, 2, 3, Number.NaN],
    d: [1, 1, 1, 1, 0, 0],
    k: [0, 1, 1, 0, 2, 2],
    g: ["a", "a", "a", "a", "b", null],
  };
  const [logLik, eta] = [logLikelihood(text), draw(8, -1, 1, [6])];
  const inBatches = (size) => (all) =>
    tf.addN(
      Array.from({ length: 6 / size }, (_, i) => {
        const batch = Object.entries(data).map(([name, cells]) => [name, cells.slice(i * size, (i + 1) * size)]);
        return logLik({ eta: all.slice(i * size, size) }, Object.fromEntries(batch));
      }),
    );
  const [whole, ...split] = [6, 3, 2, 1].map((size) => tf.valueAndGrad(inBatches(size))(eta));
  for (const { value, grad } of split) {
    expectSame(value, whole.value);
    expectSame(grad, whole.grad);
  }
});

test("a batch with no row in any term has a loss and a gradient of 0", () => {
  const meanLoss = loss("y ~ normal(m - sum(m) / count(), 1) where y > 0", { labels: ["y"], outputs: ["m"] });
  const { value, grad } = tf.valueAndGrad((m) => meanLoss(tf.tensor2d([[-1], [-2]]), m))(tf.tensor2d([[1], [2]]));
  expectSame(value, tf.scalar(0));
  expectSame(grad, tf.zeros([2, 1]));
});

const at = -0.4;
test.each([
  ["asin(a)", [Math.asin(at), (1 - at ** 2) ** -0.5, at * (1 - at ** 2) ** -1.5]],
  ["acos(a)", [Math.acos(at), -((1 - at ** 2) ** -0.5), -at * (1 - at ** 2) ** -1.5]],
  ["sinh(a) + 2 * cosh(a)", [1, -1, 1].map((sign) => 1.5 * Math.exp(at) + 0.5 * sign * Math.exp(-at))],
  ["atan2(a, -y)", [Math.atan2(at, -2), -2 / (4 + at ** 2), (4 * at) / (4 + at ** 2) ** 2]],
  ["mod(-9 * a^2, y)", [2 - 9 * at ** 2, -18 * at, -18]],
  ["(round(9 * a) + ceil(9 * a) + sign(a)) * a^2", [-8 * at ** 2, -16 * at, -16]],
])("%s has its value and two derivatives", (formula, expected) => {
  const logLik = logLikelihood(`loglik ${formula} + y`);
  const f = (a) => tf.sub(logLik({ a }, { y: [2] }), 2);
  const found = [f, tf.grad(f), tf.grad(tf.grad(f))].map((each) => each(tf.scalar(at)).dataSync()[0]);
  expectClose(found, expected, 1e-5);
});

const NORMAL = "y ~ normal(m, 1)";
test.each([
  [() => logLikelihood(NORMAL)(), "an object of tensors"],
  [() => logLikelihood(NORMAL)({ m: 1 }, { y: [1] }), "`m` is not a tensor"],
  [() => logLikelihood(NORMAL)({ m: tf.scalar(1) }, null), "the data must be"],
  [() => loss(NORMAL), "must be lists of names"],
  [() => loss(NORMAL, { labels: ["y"], outputs: "m" }), "must be lists of names"],
  [() => loss(NORMAL, { labels: ["y"], outputs: ["m"] })([1], [1]), "must be tensors"],
  [
    () => logLikelihood("y ~ normal(linear(b, spline(x, 2)), 1)")({}, { x: [1, 2, 4], y: [1, 2, 3] }),
    "knots would differ",
  ],
])("a wrong call is refused with its cause: %#", (run, message) => expect(run).toThrow(message));

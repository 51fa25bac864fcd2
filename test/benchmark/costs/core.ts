/** What the default limits, profiles, the sandwich and larger problems cost, against a plain fit. */
import { compile, fit } from "thetahat";
import { comparisons } from "../comparisons.ts";
import { grouped } from "../workloads/grouped.ts";
import { logistic, weibull } from "../workloads/regression.ts";
import { bestTime, type Ratio } from "./timing.ts";

/** The two alternate, so that neither runs on warmer code. */
export function defaultRatios(): Ratio[] {
  return ["logistic", "wide", "weibull", "hill", "glmm", "crossed"].map((name) => {
    const { text, data, options } = comparisons[name].make();
    const rounds = [1, 2, 3, 4, 5].map(() =>
      (["delta", "auto"] as const).map((method) => bestTime(() => fit(text, data, { ...options, method }), 1)),
    );
    const [delta, auto] = [0, 1].map((k) => Math.min(...rounds.map((round) => round[k])));
    return { name: `${name}: the default limits, in fits by \`delta\``, ratio: auto / delta };
  });
}

export function profileRatios(): Ratio[] {
  return ["logistic", "weibull"].flatMap((name) => {
    const { text, data } = comparisons[name].make();
    const plain = bestTime(() => fit(text, data));
    const profile = Math.min(
      ...[1, 2, 3]
        .map(() => fit(text, data))
        .map((result) => bestTime(() => result.interval("ratio", { method: "profile" }), 1)),
    );
    return [
      { name: `${name}: both profile limits of a ratio, in fits`, ratio: profile / plain },
      {
        name: `${name}: a fit with the sandwich, in fits`,
        ratio: bestTime(() => fit(text, data, { vcov: "robust" })) / plain,
      },
    ];
  });
}

const OWN_WEIBULL = `distribution own(y > 0; k > 0, s > 0) = log(k / s) + (k - 1) * log(y / s) - (y / s)^k, logsf = -(y / s)^k`;

/** The two alternate, so that neither runs on warmer code. */
export function extensionRatios(): Ratio[] {
  const { text, data } = weibull();
  const texts = [text, `${OWN_WEIBULL}\n${text.replace("weibull", "own")}`];
  const rounds = Array.from({ length: 15 }, () => texts.map((model) => bestTime(() => fit(model, data), 1)));
  const [builtIn, own] = [0, 1].map((k) => rounds.map((round) => round[k]).sort((a, b) => a - b)[7]);
  return [{ name: "a user's copy of `weibull`, in fits of the built-in one", ratio: own / builtIn }];
}

export function scalingRatios(): Ratio[] {
  const timeOf = ({ text, data }: ReturnType<typeof logistic>): number => bestTime(() => fit(text, data), 3);
  const plain = timeOf(logistic(1e6, 10));
  const levels = timeOf(
    grouped(
      1e6,
      10,
      [2000],
      "param a[g] base 0, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10\ny ~ bernoulli(invlogit(eta + a[g]))",
    ),
  );
  const large = timeOf(logistic(1e7, 10));
  const terms = logistic(1200, 1000);
  const long = terms.text.replace(/y ~.*/s, "y ~ normal(eta, 1)");
  const compiled = compile(long);
  const compiling = bestTime(() => fit(long, terms.data), 3) - bestTime(() => compiled.fit(terms.data), 4);
  const doubling = Array.from({ length: 30 }, (_, i) => `d${i + 1} = tanh(d${i}) + d${i} / 2`).join("\n");
  return [
    { name: "a factor of 2,000 levels, in fits without it", ratio: levels / plain },
    { name: "10,000,000 rows, in fits of 1,000,000", ratio: large / plain },
    {
      name: "10,000,000 rows: the process's peak memory, in sizes of the data",
      ratio: (1024 * process.resourceUsage().maxRSS) / (8 * 11e7),
    },
    { name: "1,000 terms: seconds to parse and compile", ratio: compiling },
    {
      name: "30 definitions that each use the last twice: seconds for the whole fit",
      ratio: bestTime(() => fit(`d0 = a * x\n${doubling}\ny ~ normal(d30, 1)`, { x: [1, 2], y: [1, 1.5] }), 1),
    },
  ];
}

import {
  add,
  asPositive,
  atan,
  constant,
  div,
  type Expr,
  erf,
  ifElse,
  log,
  log1mexp,
  log1p,
  lt,
  mul,
  neg,
  nonNegative,
  polynomial,
  positive,
  qnorm,
  square,
  sub,
  tan,
  ZERO,
} from "@thetahat/autodiff";
import { distribution } from "./define.ts";
import type { Formulas } from "./derive.ts";
import type { Distribution } from "./distribution.ts";
import { medians, moments } from "./sample.ts";
import { locationScale, type Standard, standardCauchy, standardNormal } from "./standard.ts";

/** The distribution of |Z|, for a symmetric Z. `central` is P(|Z| ≤ z), which keeps its digits near 0. */
function folded(
  whole: Standard,
  scale: Expr,
  central: (z: Expr) => Expr,
  rest: Pick<Standard, "quantile" | "mean" | "variance">,
): Formulas {
  const far = (z: Expr): Expr => add(whole.logsf(z), Math.LN2);
  const half: Standard = {
    logConstant: add(whole.logConstant, Math.LN2),
    logKernel: whole.logKernel,
    logcdf: (z) => ifElse(lt(z, 1), log(central(z)), log1mexp(far(z))),
    logsf: (z) => ifElse(lt(z, 1), log1p(neg(central(z))), far(z)),
    ...rest,
  };
  return { support: nonNegative, ...locationScale(half, ZERO, scale) };
}

export const halfNormal: Distribution = distribution({
  description: "Half-normal: f(y) = 2 φ(y / sd) / sd, y ≥ 0",
  slots: { sd: positive },
  roles: { scale: "sd" },
  law: ({ sd }) =>
    folded(standardNormal, sd, (z) => erf(mul(Math.SQRT1_2, z)), {
      quantile(p) {
        // 1 − p loses the digits of a small p, where the series of the inverse error function takes over.
        const x = mul(Math.sqrt(Math.PI / 2), p);
        const series = mul(x, polynomial(square(x), [1, 1 / 6, 7 / 120]));
        return asPositive(ifElse(lt(p, 1e-3), series, neg(qnorm(mul(0.5, sub(1, p))))));
      },
      mean: () => constant(Math.sqrt(2 / Math.PI)),
      variance: () => constant(1 - 2 / Math.PI),
    }),
  start: ({ y }) => [moments(y, 0)[1]],
  singlePeak: { slot: "sd", links: ["log"] },
});

export const halfCauchy: Distribution = distribution({
  description: "Half-Cauchy: f(y) = 2 / (π scale (1 + (y / scale)²)), y ≥ 0",
  slots: { scale: positive },
  roles: { scale: "scale" },
  law: ({ scale }) =>
    folded(standardCauchy, scale, (z) => mul(2 / Math.PI, atan(z)), {
      quantile: (p) =>
        asPositive(ifElse(lt(p, 0.5), tan(mul(Math.PI / 2, p)), div(1, tan(mul(Math.PI / 2, sub(1, p)))))),
      mean: () => constant(Infinity),
      variance: () => constant(Infinity),
    }),
  start: ({ y }) => [medians(y, 0)[1]],
});

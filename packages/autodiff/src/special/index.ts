export { digamma, lbeta, lchoose, lgamma, lgammaOp, polygamma } from "./gamma.ts";
export { gammaKernel, logBetaLower, logBetaUpper, logGammaLower, logGammaUpper } from "./incomplete.ts";
export { integral, logIntegral, logSeries } from "./integral.ts";
export { asLogProbability, asPositive, undefinedWhere } from "./known-range.ts";
export {
  erf,
  erfc,
  erfcOp,
  erfOp,
  inverseMills,
  logpnorm,
  logpnormOp,
  pnorm,
  pnormOp,
  qnorm,
  qnormOp,
} from "./normal.ts";
export { compounded, expm1Ratio, log1pRatio } from "./ratios.ts";
export { rootOf } from "./root.ts";
export { LOG_ROOT_TWO_PI, logRisingRatio, stirlingError } from "./stirling.ts";
export { specialOp, specialOps } from "./table.ts";

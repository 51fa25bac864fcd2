/** The package `thetahat`: what the manual documents. The shells and bridges get more, from index.ts. */
export { type Primitive, primitive } from "@thetahat/autodiff";
export { type ErrorCode, InputError } from "@thetahat/parser";
export { type Diagnostic, type DiagnosticCode, isFailure } from "./base/diagnostic.ts";
export type { TextTable } from "./base/layout.ts";
export { limits } from "./base/limits.ts";
export type { Progress } from "./base/watch.ts";
export { type ComparedFit, type CompareOptions, type Comparison, compare } from "./compare/compare.ts";
export { type CovarianceResult, covariance } from "./compare/covariance.ts";
export { type Criteria, informationCriteria } from "./compare/criteria.ts";
export { jointTests } from "./compare/joint-tests.ts";
export { likelihoodRatioTest } from "./compare/likelihood-ratio.ts";
export type { TestResult } from "./compare/test-result.ts";
export { waldTest } from "./compare/wald.ts";
export type { Band as CredalBand } from "./credal/bounds/band.ts";
export { credal } from "./credal/credal.ts";
export type { CredalOptions, WidthOptions } from "./credal/options.ts";
export type { Comparison as CredalComparison } from "./credal/result/compare.ts";
export type { CdfBounds, CredalResult, Fuzzy } from "./credal/result/result.ts";
export type { CredalSummary } from "./credal/result/summary.ts";
export type { CredalUnit } from "./credal/result/units.ts";
export type { CrossValidation } from "./credal/width/cross-validation.ts";
export type { CredalPath, PathPoint } from "./credal/width/path.ts";
export {
  checkDistribution,
  type Distribution,
  type DistributionDefinition,
  distribution,
} from "./distributions/index.ts";
export { type CompiledModel, compile, fit } from "./fit/fit.ts";
export type { FitOptions } from "./fit/options.ts";
export type { FitResult, FitSummary } from "./fit/result.ts";
export type { LevelSummary } from "./fit/separate-fits.ts";
export { estimatesTable } from "./fit/table.ts";
export type { Estimate, MethodLabel } from "./intervals/estimate.ts";
export type { IntervalOptions, MethodName, Side } from "./intervals/options.ts";
export type { Contour, ProfileContours, ProfileCurve } from "./intervals/profile/curves.ts";
export type { GroupEffect, RandomSummary } from "./likelihood/latent.ts";
export type { ModelOptions } from "./model/options.ts";
export type { Axis, Grid } from "./model/prediction/grid.ts";
export type { Roles } from "./model/roles.ts";
export { type DrawOptions, draws } from "./posterior/draws.ts";
export { type PosteriorMean, type PosteriorProbability, posteriorMean, probability } from "./posterior/summaries.ts";
export { type LevelReports, reportsBy } from "./predict/by-level.ts";
export { type PredictOptions, predict } from "./predict/predict.ts";
export type { Prediction } from "./predict/prediction.ts";
export { type LoadOptions, load } from "./saved/load.ts";
export { save } from "./saved/save.ts";
export { type Coverage, type CoverageOptions, coverage } from "./simulation/coverage.ts";
export { type Forecast, type ForecastOptions, forecast } from "./simulation/forecast.ts";
export { residuals } from "./simulation/residuals.ts";
export { type Simulated, simulate } from "./simulation/simulate.ts";
export type { CoverageRow } from "./simulation/tally.ts";
export type { TruthOptions } from "./simulation/truth.ts";
export { check, type ModelCheck } from "./standalone/check.ts";
export { type DeltaOptions, type DeltaResult, delta } from "./standalone/delta.ts";
export { type Derivation, derive } from "./standalone/derive.ts";
export type { Estimates } from "./standalone/estimates.ts";
export type { Data, Table } from "./table/table.ts";
export { fitAsync } from "./worker/fit-async.ts";

/** Beyond these a model is refused at once, rather than run until memory or the stack gives out. */
export const limits = {
  /** Brackets, function calls and definitions inside one another. */
  nesting: 500,
  /** Operations in the model once its functions are expanded. */
  operations: 1_000_000,
  /** Parameters, the levels of the largest factor apart. */
  denseParameters: 3_000,
  /** Parameters that stand in a row's term outside any linear predictor. */
  nonlinearParameters: 200,
  parameters: 200_000,
  /** Coefficients of one spline. */
  splineCoefficients: 200,
  /** Rows that a recursion may look back. */
  recursionLag: 400,
  /** Levels of one parameter within one solution of differential equations. */
  occasions: 24,
  /** Future rows in one forecast, each of which keeps its value on every path. */
  forecastRows: 5_000,
  /** Numbers in one Hessian: 400 MB. */
  hessianCells: 50_000_000,
  /** Random effects that sums, recursions or risk sets tie into one set. Each costs passes over the rows. */
  tiedEffects: 1_000,
  /** Their number times the rows. */
  tiedEffectRows: 10_000_000,
  /** Rows in one group of correlated rows, whose cost grows as their cube. */
  correlatedRows: 2_000,
  /** Pairs of rows in all the groups, where groups with the same covariance matrix count once. */
  correlatedPairs: 5_000_000,
} as const;

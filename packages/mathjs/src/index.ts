export { evaluateBig } from "./big.ts";
export { type Formula, gradient, hessian } from "./calculus.ts";
export { columns, fit, type MathjsFitOptions, type MatrixData } from "./fit.ts";
export { fromMathjs } from "./from-mathjs.ts";
export { functionsOf, toMathjs } from "./to-mathjs.ts";

/** Reads a model as y ~ normal(Σ scalar(θ) · column · [effect or coefficient], scalar(θ) · column), if it is one. */
import {
  add,
  div,
  divOp,
  type Expr,
  hasParameter,
  isProduct,
  isVariable,
  isZero,
  LOG_ROOT_TWO_PI,
  linearForm,
  log,
  mul,
  mulOrZero,
  neg,
  ONE,
  sqrt,
  sub,
  sumOf,
  total,
  variablesOf,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import { builtInDistribution } from "../../distributions/index.ts";
import { isPlainNormal } from "../../model/observation.ts";
import type { Joint } from "../joint.ts";

/** scalar · column, times a standardised effect or a coefficient with levels if there is one. */
export interface Product {
  /** A function of θ that is the same in every row. */
  scalar: Expr;
  /** Data only. */
  column: Expr;
  gathered?: Expr;
}

/** The rows are divided by what of their sd is data, and multiplied by the roots of their weights. */
export interface LinearMixedForm {
  /** Less the part of the mean that has no parameter. */
  response: Expr;
  fixed: Product[];
  /** Their scalars are relative to `sigma`. */
  random: Required<Product>[];
  sigma: Expr;
  /** The sum of the rows' weights, and the part of the log-likelihood that has no parameter. */
  count: Expr;
  constant: Expr;
}

/** `undefined` if the expression is no sum of products. */
function productsOf(expr: Expr): Product[] | undefined {
  const { offset, terms } = linearForm(expr);
  const products: Product[] = isZero(offset) ? [] : [{ scalar: ONE, column: offset }];
  for (const { term, coefficient } of terms) {
    const own = productsOfTerm(term);
    if (!own) return undefined;
    products.push(...own.map((product) => ({ ...product, column: mul(coefficient, product.column) })));
  }
  return products;
}

function productsOfTerm(term: Expr): Product[] | undefined {
  if (!variesByRow(term)) return [{ scalar: term, column: ONE }];
  if (isVariable(term)) return term.index && [{ scalar: ONE, column: ONE, gathered: term }];
  const [a, b] = term.args;
  const scaled = (expr: Expr, by: (scalar: Expr) => Expr): Product[] | undefined =>
    productsOf(expr)?.map((product) => ({ ...product, scalar: by(product.scalar) }));
  if (term.op === divOp && !variesByRow(b)) return scaled(a, (scalar) => div(scalar, b));
  if (!isProduct(term)) return undefined;
  if (!variesByRow(a)) return scaled(b, (scalar) => mul(a, scalar));
  return variesByRow(b) ? undefined : scaled(a, (scalar) => mul(b, scalar));
}

/** Adds up the products that differ in one part alone. */
function collected<P extends Product>(products: readonly P[], part: "scalar" | "column"): P[] {
  const other = part === "scalar" ? "column" : "scalar";
  const sums: P[] = [];
  for (const product of products) {
    const like = sums.find((sum) => sum.gathered === product.gathered && sum[other] === product[other]);
    if (like) like[part] = add(like[part], product[part]);
    else sums.push({ ...product });
  }
  return sums;
}

export function linearMixedForm(joint: Joint): LinearMixedForm | undefined {
  const { terms, random } = joint.model;
  const [term, ...others] = terms.filter(({ kind, perRow }) => kind === "likelihood" && perRow);
  if (others.length || !term?.observation || !isPlainNormal(term.observation)) return undefined;
  const { response, applied } = term.observation;
  if (hasParameter(response) || random.some(({ standardDensity }) => standardDensity)) return undefined;
  const [mean, sd] = applied.args.map((arg) => joint.inStandardised(arg));
  const products = productsOf(mean);
  const [scale, ...more] = (variesByRow(sd) ? productsOf(sd) : [{ scalar: sd, column: ONE }]) ?? [];
  if (!products || !scale || scale.gathered || more.length) return undefined;
  const standardised = joint.memberships.flatMap((membership) => membership.standardised);
  const isRandom = (product: Product): product is Required<Product> => standardised.includes(product.gathered as Expr);
  const isOffset = ({ scalar, gathered }: Product): boolean => !gathered && !hasParameter(scalar);
  if (variablesOf([scale, ...products].map(({ scalar }) => scalar)).some((node) => standardised.includes(node)))
    return undefined;
  const fixed = products.filter((product) => !isRandom(product) && !isOffset(product));
  if (fixed.some(({ scalar, gathered }) => gathered && scalar !== ONE)) return undefined;

  const { weight } = term;
  const root = mulOrZero(sqrt(weight), div(1, scale.column));
  const weighed = <P extends Product>(product: P): P => ({ ...product, column: mulOrZero(root, product.column) });
  const isLogged = applied.distribution !== builtInDistribution("normal");
  const y = isLogged ? log(response) : response;
  const offset = sumOf(products.filter(isOffset).map(({ scalar, column }) => mul(scalar, column)));
  return {
    response: mulOrZero(root, sub(y, offset)),
    fixed: collected(fixed, "column").map(weighed),
    random: collected(collected(products.filter(isRandom), "column"), "scalar").map((product) =>
      weighed({ ...product, scalar: div(product.scalar, scale.scalar) }),
    ),
    sigma: scale.scalar,
    count: total(weight),
    constant: total(mulOrZero(weight, neg(sumOf([log(scale.column), isLogged ? y : ZERO, LOG_ROOT_TWO_PI])))),
  };
}

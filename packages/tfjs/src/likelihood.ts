import { customGrad, div, mul, type Scalar, scalar, split, type Tensor, tensor, tidy } from "@tensorflow/tfjs";
import { type Data, type Differentiable, differentiable, InputError, type ModelOptions } from "@thetahat/inference";
import { columns, type TensorData } from "./columns.ts";

type Tensors = Readonly<Record<string, Tensor>>;

/** Each parameter is a tensor with one value, or with one for each row of the data. */
export type LogLikelihood = (parameters: Tensors, data?: TensorData) => Scalar;

/** The value and its gradient are computed in float64 by our own kernel, and rounded to float32 only at the end. */
function recorded(evaluate: Differentiable, parameters: Tensors, data: Data): { total: Scalar; nobs: number } {
  const named = Object.entries(parameters);
  for (const [name, { shape, size }] of named) {
    if (size === 1 || size === shape?.[0]) continue;
    const found = shape ? `has the shape [${shape.join(", ")}]` : "is not a tensor";
    throw new InputError({ code: "usage", reason: `\`${name}\` ${found}, and needs one value, or one for each row` });
  }
  const values = Object.fromEntries(named.map(([name, own]) => [name, own.dataSync()]));
  const { value, gradient, nobs } = evaluate(values, data);
  const operation = customGrad(() => ({
    value: scalar(value),
    gradFunc: (upstream: Tensor) =>
      named.map(([name, { shape }]) => mul(upstream, tensor(Float32Array.from(gradient[name]), shape))),
  }));
  return { total: operation(...named.map(([, own]) => own)) as Scalar, nobs };
}

/** A model's log-likelihood, with its log priors, as a function that TensorFlow.js can differentiate. */
export function logLikelihood(text: string, options: ModelOptions = {}): LogLikelihood {
  const evaluate = differentiable(text, options);
  return (parameters, data = {}) => recorded(evaluate, parameters, columns(data)).total;
}

export interface LossOptions extends ModelOptions {
  /** The model's name for each column of the labels. */
  labels: readonly string[];
  /** The model's name for each of the network's outputs. `model.fit` wants as many as labels; `null` marks a spare one. */
  outputs: readonly (string | null)[];
}

/** Minus the mean log-likelihood of a batch, for the `loss` of `model.compile`. */
export function loss(text: string, settings: LossOptions): (labels: Tensor, outputs: Tensor) => Scalar {
  const { labels, outputs, ...options } = settings;
  const evaluate = differentiable(text, options);
  return (observed, predicted) =>
    tidy(() => {
      const width = predicted.size / predicted.shape[0];
      if (width !== outputs.length) {
        const reason = `the network has ${width} outputs, but ${outputs.length} names are given`;
        throw new InputError({ code: "usage", reason });
      }
      const parts = width === 1 ? [predicted] : split(predicted, width, 1);
      const parameters = Object.fromEntries(outputs.flatMap((name, j) => (name === null ? [] : [[name, parts[j]]])));
      const { total, nobs } = recorded(evaluate, parameters, columns(observed, labels));
      return div<Scalar>(total, -nobs);
    });
}

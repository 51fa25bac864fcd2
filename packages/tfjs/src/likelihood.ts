import { add, cast, concat, div, reshape, type Scalar, scalar, split, type Tensor, tidy } from "@tensorflow/tfjs";
import { type Data, type Differentiable, differentiable, InputError, type ModelOptions } from "@thetahat/inference";
import { columns, isTensor, type TensorData } from "./columns.ts";
import { valueAt, zeroOfData } from "./operations.ts";

type Tensors = Readonly<Record<string, Tensor>>;

/** Each parameter is a tensor with one value, or with one for each row of the data. */
export type LogLikelihood = (parameters: Tensors, data?: TensorData) => Scalar;

/** `data` is the columns, and `sources` the tensors that they were read from. */
function recorded(
  evaluate: Differentiable,
  parameters: Tensors,
  data: Data,
  sources: readonly Tensor[],
): { total: Scalar; nobs: number } {
  const named = Object.entries(parameters);
  for (const [name, { shape, size }] of named) {
    if (size === 1 || size === shape?.[0]) continue;
    const found = shape ? `has the shape [${shape.join(", ")}]` : "is not a tensor";
    throw new InputError({ code: "usage", reason: `\`${name}\` ${found}, and needs one value, or one for each row` });
  }
  const values = Object.fromEntries(named.map(([name, own]) => [name, own.dataSync()]));
  const evaluation = evaluate(values, data);
  const total = tidy(() => {
    const parts = named.map(([, own]) => reshape(own.dtype === "float32" ? own : cast(own, "float32"), [-1]));
    const value = parts.length ? valueAt(evaluation, concat(parts)) : scalar(evaluation.value);
    return sources.length ? add<Scalar>(value, zeroOfData(sources)) : value;
  });
  return { total, nobs: evaluation.nobs };
}

/** A model's log-likelihood, with its log priors, as a function that TensorFlow.js can differentiate. */
export function logLikelihood(text: string, options: ModelOptions = {}): LogLikelihood {
  const evaluate = differentiable(text, options);
  return (parameters, data = {}) =>
    recorded(evaluate, parameters, columns(data), Object.values(data).filter(isTensor)).total;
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
      const { total, nobs } = recorded(evaluate, parameters, columns(observed, labels), [observed]);
      return div<Scalar>(total, -Math.max(nobs, 1));
    });
}

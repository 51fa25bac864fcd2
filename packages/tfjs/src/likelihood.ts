import { add, cast, concat, div, reshape, type Scalar, scalar, split, type Tensor, tidy } from "@tensorflow/tfjs";
import { type Data, type Differentiable, differentiable, type ModelOptions, refuseUsage } from "@thetahat/inference";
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
  if (typeof parameters !== "object" || parameters === null) refuseUsage("the parameters must be an object of tensors");
  const named = Object.entries(parameters);
  for (const [name, own] of named) {
    if (isTensor(own) && (own.size === 1 || own.size === own.shape[0])) continue;
    const found = isTensor(own) ? `has the shape [${own.shape.join(", ")}]` : "is not a tensor";
    refuseUsage(`\`${name}\` ${found}, and needs one value, or one for each row`);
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
  if (!Array.isArray(settings?.labels) || !Array.isArray(settings.outputs))
    refuseUsage("the options `labels` and `outputs` must be lists of names");
  const { labels, outputs, ...options } = settings;
  const evaluate = differentiable(text, options);
  return (observed, predicted) =>
    tidy(() => {
      if (!isTensor(observed) || !isTensor(predicted)) refuseUsage("the labels and the outputs must be tensors");
      const width = predicted.size / predicted.shape[0];
      if (width !== outputs.length)
        refuseUsage(`the network has ${width} outputs, but ${outputs.length} names are given`);
      const parts = width === 1 ? [predicted] : split(predicted, width, 1);
      const parameters = Object.fromEntries(outputs.flatMap((name, j) => (name === null ? [] : [[name, parts[j]]])));
      const { total, nobs } = recorded(evaluate, parameters, columns(observed, labels), [observed]);
      return div<Scalar>(total, -Math.max(nobs, 1));
    });
}

/** Our evaluations as operations on TensorFlow's tape. They are computed in float64, and rounded to float32 at the end. */
import { concat, customGrad, mul, type Scalar, scalar, slice, type Tensor, tensor1d } from "@tensorflow/tfjs";
import { type Evaluation, refuseUsage } from "@thetahat/inference";

/** An operation on x. `pullBack` is made of operations too, so that it can be differentiated in turn. */
function operation<T extends Tensor>(x: Tensor, value: () => T, pullBack: (upstream: T, x: Tensor) => Tensor): T {
  return customGrad<T>((_, save) => {
    (save as (tensors: Tensor[]) => void)([x]);
    return { value: value(), gradFunc: (upstream, [saved]) => pullBack(upstream, saved) };
  })(x);
}

/** The pull-back of v through a gradient is the Hessian times v, which is the gradient of the derivative along v. */
const gradientAt = (evaluation: Evaluation, x: Tensor): Tensor =>
  operation<Tensor>(
    x,
    () => tensor1d(Float32Array.from(evaluation.gradient)),
    (v, at) => slice(gradientAt(evaluation.along(v.dataSync()), concat([at, v])), 0, at.size),
  );

/** `x` is the vector at which `evaluation` was made. */
export const valueAt = (evaluation: Evaluation, x: Tensor): Scalar =>
  operation(
    x,
    () => scalar(evaluation.value),
    (upstream, at) => mul(upstream, gradientAt(evaluation, at)),
  );

/** A 0 that depends on the data, so that a gradient through them is refused rather than left out in silence. */
export const zeroOfData = (data: readonly Tensor[]): Scalar =>
  customGrad(() => ({
    value: scalar(0),
    gradFunc: () =>
      refuseUsage(
        "a tensor of the data depends on what is being differentiated",
        "give it among the parameters, or to hold it constant, give its dataSync()",
      ),
  }))(...data);

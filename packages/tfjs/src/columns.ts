import { Tensor } from "@tensorflow/tfjs";
import { type Data, matrixColumns, namedColumns } from "@thetahat/inference";

type Cells = ArrayLike<number | string | boolean | null | undefined>;
export type TensorData = Readonly<Record<string, Tensor | Cells>>;

export const isTensor = (value: unknown): value is Tensor => value instanceof Tensor;
const cellsOf = (tensor: Tensor, names: string | readonly string[]): [string, Cells][] =>
  matrixColumns<number>(tensor.dataSync(), tensor.shape, names);

/** Tensors as data. A matrix takes a name for each column, or if it stands under the name `h`, gives h1, h2, … */
export function columns(data: TensorData): Data;
export function columns(matrix: Tensor, names: readonly string[]): Data;
export function columns(data: TensorData | Tensor, names?: readonly string[]): Data {
  return namedColumns(data, names, isTensor, cellsOf);
}

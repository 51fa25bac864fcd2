import { Tensor } from "@tensorflow/tfjs";
import { type Data, InputError, matrixColumns, namedColumns } from "@thetahat/inference";

type Cells = ArrayLike<number | string | boolean | null | undefined>;
export type TensorData = Readonly<Record<string, Tensor | Cells>>;

const isTensor = (value: unknown): value is Tensor => value instanceof Tensor;
const cellsOf = (tensor: Tensor, names: string | readonly string[]): [string, Cells][] =>
  matrixColumns<number>(tensor.dataSync(), tensor.shape, names);

/** Tensors as data. A matrix takes a name for each column, or if it stands under the name `h`, gives h1, h2, … */
export function columns(data: TensorData): Data;
export function columns(matrix: Tensor, names: readonly string[]): Data;
export function columns(data: TensorData | Tensor, names?: readonly string[]): Data {
  if (isTensor(data)) {
    if (names) return namedColumns(cellsOf(data, names));
    throw new InputError({ code: "usage", reason: "a matrix needs a name for each of its columns" });
  }
  return namedColumns(Object.entries(data).flatMap(([name, x]) => (isTensor(x) ? cellsOf(x, name) : [[name, x]])));
}

/** A message between threads keeps an object's fields and loses its class. These carry the classes that a maximum is made of. */
import { Cholesky, DenseCholesky, Jet, Pattern, SymmetricMatrix } from "@thetahat/autodiff";

const classes = [Cholesky, DenseCholesky, Jet, SymmetricMatrix];

export interface Packed<T> {
  value: T;
  /** Its instances, each with its place in `classes`. A message keeps them the same objects as those in `value`. */
  instances: Map<object, number>;
}

/** `undefined` if the value holds a function, or a pattern, which belongs to the layout on its own thread. */
export function packed<T>(value: T): Packed<T> | undefined {
  const instances = new Map<object, number>();
  const parts = new Set<unknown>([value]);
  for (const part of parts) {
    if (typeof part === "function" || part instanceof Pattern) return undefined;
    if (typeof part !== "object" || part === null || ArrayBuffer.isView(part)) continue;
    const place = classes.findIndex((each) => part instanceof each);
    if (place >= 0) instances.set(part, place);
    for (const inner of Object.values(part)) parts.add(inner);
  }
  return { value, instances };
}

export function unpacked<T>({ value, instances }: Packed<T>): T {
  for (const [instance, place] of instances) Object.setPrototypeOf(instance, classes[place].prototype);
  return value;
}

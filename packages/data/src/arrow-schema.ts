import { type Schema, Type, tableFromIPC } from "@uwdata/flechette";

/** In the order of Arrow's TimeUnit. */
const TIME_UNITS = ["seconds", "milliseconds", "microseconds", "nanoseconds"];

/** The unit of each column that holds times of day or durations. */
export const timeUnitsOf = ({ fields }: Schema): (string | undefined)[] =>
  fields.map(({ type }) =>
    type.typeId === Type.Time || type.typeId === Type.Duration ? TIME_UNITS[type.unit] : undefined,
  );

/** Parquet has no type for durations, so Arrow's writers keep their own schema in its metadata, in base64. */
export function storedTimeUnits(base64: string): (string | undefined)[] {
  try {
    return timeUnitsOf(tableFromIPC(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))).schema);
  } catch {
    // The columns can be read without it.
    return [];
  }
}

import { InputError } from "@thetahat/parser";
import { extent } from "d3-array";
import type { Axis, Layer } from "../figure.ts";

/** More dots than this make a large file and show nothing new. */
export const MOST_DOTS = 2000;

export function orRefusal<T>(make: () => T): T | InputError {
  try {
    return make();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

export const clamp = (x: number, [low, high]: readonly number[]): number => Math.min(Math.max(x, low), high);

/** The range of the finite values, with a share of it added at each end. */
export function domainOf(values: Iterable<number | null | undefined>, padding = 0.05): [number, number] {
  const [low = 0, high = 1] = extent(values, (x) => (Number.isFinite(x) ? x : undefined));
  const room = high > low ? padding * (high - low) : Math.abs(low) / 10 || 1;
  return [low - room, high + room];
}

export const sentences = (...parts: readonly (string | false | undefined)[]): string => parts.filter(Boolean).join(" ");

export const dotLook = (count: number): { size: number; opacity: number } =>
  count > 600 ? { size: 1.6, opacity: 0.45 } : count > 100 ? { size: 2.2, opacity: 0.65 } : { size: 3, opacity: 0.85 };

const guide = { mark: "segments", tone: "grey", size: 1 } as const;
export const across = ({ domain }: Axis, y: number): Layer => ({ ...guide, segments: [[domain[0], y, domain[1], y]] });
export const upright = ({ domain }: Axis, x: number): Layer => ({ ...guide, segments: [[x, domain[0], x, domain[1]]] });

/** Places along an axis: as shares of its length on either scale, and as dates. */
import type { Axis } from "./figure.ts";

type Scale = Pick<Axis, "domain" | "log">;

export const shareAt = ({ domain: [low, high], log }: Scale, x: number): number =>
  log ? Math.log(x / low) / Math.log(high / low) : (x - low) / (high - low);

/** It gives the two ends exactly. */
export const valueAt = ({ domain: [low, high], log }: Scale, share: number): number =>
  share === 1 ? high : log ? low * (high / low) ** share : low + (high - low) * share;

export const MILLISECONDS_A_DAY = 86_400_000;

/** Days since 1970-01-01 as 2020-03-31 14:30:00.000, which `days` reads back. */
export const dateText = (days: number): string =>
  new Date(Math.round(days * MILLISECONDS_A_DAY)).toISOString().replace("T", " ").replace("Z", "");

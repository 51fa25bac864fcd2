import { cells } from "@thetahat/parser";
import type { Look } from "../figure.ts";

export const FONT = "Helvetica, Arial, sans-serif";
export const FONT_SIZE = 12;
export const LINE_HEIGHT = 14;
export const DASHES = "5 4";

/** Okabe and Ito's hues, which stay apart for colour-blind readers, at a lightness that shows on white and on black. */
const TONES = ["#2a7fc4", "#dd6b14", "#12a07a", "#c765a0", "#b3920f", "#8a72d6", "#45aacb", "#a5735a"];

export const themes = {
  light: { ink: "#1b1f24", paper: "#ffffff" },
  dark: { ink: "#e4e7eb", paper: "#15181c" },
};
export type Theme = keyof typeof themes;

export const colourOf = (tone: Look["tone"]): string =>
  tone === "ink" ? "currentColor" : tone === "grey" ? "#848b94" : TONES[tone % TONES.length];

/** There is no font to measure with outside a browser, so this is for DejaVu Sans, the widest that may stand in for Arial. */
export function textWidth(text: string): number {
  const narrow = text.match(/[ .,:;'()[\]fijlrt-]/g)?.length ?? 0;
  const wide = text.match(/[A-Zw]/g)?.length ?? 0;
  const widest = text.match(/[mMW%@…=−]/g)?.length ?? 0;
  return FONT_SIZE * (0.63 * cells(text) - 0.26 * narrow + 0.1 * wide + 0.35 * widest);
}

/** One response's panel, and the words that go with it. */
import { counted } from "@thetahat/inference";
import type { Figure, Panel } from "../figure.ts";
import { MOST_DOTS } from "./common.ts";
import type { Response } from "./response.ts";
import { isBinned } from "./scene.ts";

export interface View extends Pick<Figure, "remark" | "xScale"> {
  panel: Panel;
  caption: (string | false | undefined)[];
}

export const remarkOn = (what: string, held?: string): string | undefined =>
  held && `${what} at ${held.length > 60 ? "typical values of the other columns" : held}`;

export const aboutHeld = (held?: string): string | undefined =>
  held && `The fit is shown at ${held}, and the data at their own values.`;

export const aboutDots = (response: Response, apart = false): View["caption"] => [
  isBinned(response, apart)
    ? `A small dot is the observed share ${apart ? "there" : "among neighbouring rows"}.`
    : response.heights.length > MOST_DOTS && `About ${counted(MOST_DOTS, "row")} are drawn, at random.`,
  response.censored.includes(1) && "Censored rows are hollow.",
];

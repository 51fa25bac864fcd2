import { printable } from "@thetahat/parser";

/** Markup that is ready for a page. Any other text that `html` is given is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | false | undefined | readonly Part[];

function written(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (typeof part === "string")
    return part.replace(/[^\n\t]+/g, printable).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return part ? part.map(written).join("") : "";
}

export const html = (fixed: TemplateStringsArray, ...parts: Part[]): Markup =>
  new Markup(fixed.map((text, i) => text + written(parts[i])).join(""));

/** Text with no tags, in which a line may end after an underscore. */
export const breakable = (text: Markup | string): Markup => new Markup(written(text).replaceAll("_", "_<wbr>"));

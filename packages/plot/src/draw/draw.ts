import { DOMParser } from "linkedom/worker";
import type { Figure } from "../figure.ts";
import { safeText } from "./labels.ts";
import { boxesOf } from "./layout.ts";
import { drawLegend, type MakeElement } from "./legend.ts";
import { type Box, drawPanel } from "./panel.ts";
import { FONT, FONT_SIZE, type Theme, themes } from "./style.ts";
import { turnedIfCrowded } from "./turned.ts";

export interface DrawOptions {
  /** In pixels. By default 640. */
  width?: number;
  /** By default, light. With `page` there is no background, and the ink is the colour of the text around the plot. */
  theme?: Theme | "page";
}

const SVG = "http://www.w3.org/2000/svg";

/** Plot writes a dot's place to 16 digits, which would be half of a scatter's size. */
function roundDots(svg: Element): void {
  for (const dot of svg.querySelectorAll("circle[cy]"))
    for (const name of ["cx", "cy"]) dot.setAttribute(name, Number(dot.getAttribute(name)).toFixed(1));
}

/** Runs of boxes, each of which is at most `mostHeight` high unless one box is higher. Boxes side by side stay together. */
function pagesOf(boxes: readonly Box[], mostHeight: number): { top: number; boxes: Box[] }[] {
  const pages = [{ top: 0, boxes: [] as Box[] }];
  for (const box of boxes) {
    const page = pages[pages.length - 1];
    if (box.top > page.boxes[0]?.top && box.top + box.height - page.top > mostHeight)
      pages.push({ top: box.top, boxes: [box] });
    else page.boxes.push(box);
  }
  return pages;
}

/** SVG with no style sheet, script or link, so that any viewer shows it alike. A tall figure is cut between its panels. */
export function svgPages(
  given: Figure,
  { width = 640, theme = "light" }: DrawOptions,
  mostHeight = Infinity,
): string[] {
  // An XML document escapes all text, where an HTML one leaves that of a <title> as it is.
  const document = new DOMParser().parseFromString("<svg/>", "image/svg+xml") as unknown as Document;
  const make: MakeElement = (name, attributes, ...children) => {
    const element = document.createElementNS(SVG, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
    element.append(...children);
    return element;
  };
  const figure = turnedIfCrowded(given, width);
  const legend = drawLegend(figure, width, make);
  const boxes = boxesOf(figure, width, legend.height);
  const colours = theme === "page" ? undefined : themes[theme];
  return pagesOf(boxes, mostHeight).map(({ top, boxes: own }) => {
    const height = Math.max(legend.height, ...own.map((box) => box.top + box.height)) - top;
    const svg = make(
      "svg",
      {
        xmlns: SVG,
        role: "img",
        width,
        height,
        viewBox: `0 0 ${width} ${height}`,
        ...(colours && { color: colours.ink }),
        fill: "currentColor",
        "font-family": FONT,
        "font-size": FONT_SIZE,
        "text-anchor": "middle",
      },
      make("title", {}, figure.title),
      make("desc", {}, safeText(figure.caption)),
      ...(colours ? [make("rect", { width, height, fill: colours.paper })] : []),
      ...(top ? [] : legend.entries),
      ...own.map((box) =>
        make(
          "g",
          { transform: `translate(${box.left},${box.top - top})` },
          ...drawPanel(figure.panels[boxes.indexOf(box)], box, document),
        ),
      ),
    );
    roundDots(svg);
    return svg.outerHTML;
  });
}

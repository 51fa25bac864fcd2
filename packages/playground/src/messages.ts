/**
 * A message names an option as the command does (--sheet) or as the library does (`vcov`). The page's field for an option
 * has the library's name for it, so any message is shown here with a link to that field in its place.
 */
import { printable, printName } from "@thetahat/parser";
import { element } from "./dom.ts";
import type { Problem } from "./protocol.ts";

/** What messages advise, and only the command and the library have. */
const ELSEWHERE = new Set(["cluster", "compare", "coverage", "files", "nodes", "penalty", "predict"]);
/** A second spelling of the option just named. */
const ALIAS = / \((?:--[a-z-]+|`\w+` in code)\)/g;
/** Text in double quotes is matched only so that nothing within it is. */
const MARKED = /(`[^`]+`|"[^"]*"|(?<=^| )--[a-z]+(?:-[a-z]+)*)/;

export interface Context {
  /** The names in the model and the data, which are not taken for options. */
  own: ReadonlySet<string>;
  /** A selector of the elements that hold the fields. */
  fields: string;
}

function linkTo(field: HTMLInputElement): HTMLElement {
  const onclick = (): void => {
    const details = field.closest("details");
    if (details) details.open = true;
    field.focus();
  };
  const title = field.closest("label")?.querySelector("span")?.textContent ?? field.name;
  return element("button", { type: "button", className: "control", onclick }, title);
}

function shown(part: string, { own, fields }: Context, isSubject: boolean): (Node | string)[] {
  if (part.startsWith('"')) return [part];
  const isFlag = part.startsWith("--");
  const name = isFlag ? part.slice(2).replace(/-(.)/g, (_, letter) => letter.toUpperCase()) : part.slice(1, -1);
  if (!isFlag && !isSubject && own.has(name)) return [element("code", {}, printName(name))];
  const field = document.querySelector<HTMLInputElement>(`:is(${fields}) [name="${CSS.escape(name)}"]`);
  if (field) return [linkTo(field)];
  const code = element("code", {}, isFlag ? part : name);
  return isFlag || ELSEWHERE.has(name) ? [code, " (not in the playground)"] : [code];
}

export function notice({ message, code, isNote }: Problem, context: Context): HTMLElement {
  const parts = printable(message).replace(ALIAS, "").split(MARKED);
  // A refusal of an option opens with its name, even if a column has that name too.
  const isSubject = (i: number): boolean => code === "usage" && i === 1 && !parts[0];
  const marked = parts.flatMap((part, i) => (i % 2 ? shown(part, context, isSubject(i)) : part));
  return element("p", { className: `diagnostic ${isNote ? "note" : "failure"}` }, ...marked);
}

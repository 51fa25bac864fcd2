import type { Word } from "@thetahat/inference";
import { printName, type Token } from "@thetahat/parser";

/** What an editor knows beyond its text. */
export interface Known {
  /** The functions, distributions and constants that are built in, or come from other files. */
  words: readonly Word[];
  columns: readonly string[];
  parameters: readonly string[];
}

/** What is shown about a name. */
export interface Entry {
  kind: Word["kind"] | "keyword" | "column" | "parameter" | "definition" | "name";
  /** Its signature, or the statement that defines it. */
  heading: string;
  description: string;
}

export const nameIn = ({ text }: Token): string =>
  text.startsWith("`") ? text.slice(1, -1).replaceAll("``", "`") : text;

export const entryOf = ({ name, kind, parameters, description }: Word): Entry => ({
  kind,
  heading: parameters ? `${printName(name)}(${parameters.join(", ")})` : name,
  description,
});

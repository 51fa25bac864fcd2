/** A link holds the model and its options after the #, which a browser sends to no server. It holds no data. */
import { defaultSettings, type Settings } from "./protocol.ts";

export interface Setup extends Settings {
  model: string;
  /** The name of an example's data file. */
  data: string;
  /** Those that the model reads from the data that the link leaves out. */
  columns: readonly string[];
}

const blank = { model: "", data: "", ...defaultSettings };
const keys = Object.keys(blank) as (keyof typeof blank)[];

export function toFragment(setup: Setup): string {
  const given = keys.filter((key) => key === "model" || setup[key] !== blank[key]).map((key) => [key, setup[key]]);
  return `#${new URLSearchParams([...given, ...setup.columns.map((name) => ["column", name])])}`;
}

export function fromFragment(fragment: string): Setup | undefined {
  const given = new URLSearchParams(fragment.slice(1));
  if (!given.has("model")) return undefined;
  const fields = Object.fromEntries(keys.map((key) => [key, given.get(key) ?? blank[key]])) as typeof blank;
  return { ...fields, columns: given.getAll("column") };
}

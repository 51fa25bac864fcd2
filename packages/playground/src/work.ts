/** All that the user has put in, as one value. Undo and the browser's storage keep these, and the panels show one. */
import { exampleData } from "./examples.ts";
import type { Setup } from "./link.ts";
import { defaultReading, defaultSettings, type Settings, type Source } from "./protocol.ts";

export interface Work {
  model: string;
  settings: Settings;
  source?: Source;
  /** The columns that a shared link asks for. */
  needs: readonly string[];
}

export const blankWork: Work = { model: "", settings: defaultSettings, needs: [] };

/** How a panel changes the work. `label` and `runsOn` are as for `History.record`. */
export type Change = (parts: Partial<Work>, label: string, runsOn?: boolean) => void;

export const newSource = (name: string, content: Source["content"]): Source => ({
  id: crypto.getRandomValues(new Uint32Array(2)).join("-"),
  name,
  content,
  reading: defaultReading,
});

/** An example's data has its name for an id. */
export const isExample = (source?: Source): boolean => !!source && exampleData.has(source.id);

function exampleSource(name: string): Source | undefined {
  const content = exampleData.get(name);
  return content === undefined ? undefined : { id: name, name, content, reading: defaultReading };
}

/** The editor counts a line's end as one character, and the places of errors must agree with it. */
export const asEdited = (text: string): string => text.replace(/\r\n?/g, "\n");

/** The work that an example or a link sets up. If it brings no data, the user's own stays. */
export function workFrom({ model, data, columns, ...settings }: Setup, { source }: Work): Work {
  const own = isExample(source) ? undefined : source;
  return { model: asEdited(model), settings, source: exampleSource(data) ?? own, needs: columns };
}

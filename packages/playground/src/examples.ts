/// <reference types="vite/client" />
/** The menu is made from examples/*.model when the site is built. Their opening comments say how each is run. */
import type { Setup } from "./link.ts";
import { defaultSettings } from "./protocol.ts";

const models = import.meta.glob<string>("../../../examples/*.model", { query: "?raw", import: "default", eager: true });
const files = import.meta.glob<string>("../../../examples/data/*.csv", {
  query: "?raw",
  import: "default",
  eager: true,
});

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export interface Example {
  name: string;
  question: string;
  setup: Setup;
}

export const exampleData = new Map(Object.entries(files).map(([path, text]) => [nameOf(path), text]));

// A file that names no data is one of shared functions and distributions.
const analyses = Object.entries(models).filter(([, text]) => /^# data:/m.test(text));

export const examples = analyses.map(([path, text]): Example => {
  const command = /^# (?:credal:|thetahat credal )(.*)/m.exec(text)?.[1] ?? "";
  const flags = [...command.matchAll(/--(vary|by|width)\s+(\S+)/g)];
  return {
    name: nameOf(path).replace(/\.model$/, ""),
    question: text.split("\n", 1)[0].replace(/^#\s*/, ""),
    setup: {
      ...defaultSettings,
      ...Object.fromEntries(flags.map(([, name, value]) => [name, value])),
      model: text.replace(/^# (data:|credal:|thetahat ).*\n/gm, "").trimEnd(),
      data: nameOf(/^# data:\s*(\S+)/m.exec(text)?.[1] ?? ""),
      columns: [],
    },
  };
});

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const fenced = /^```(\w*) ?(\S*)\n(.*?)^```$/gms;
const proseOf = (file) => readFileSync(file, "utf8").replace(fenced, "");

/** The manual's pages, in a checkout or an installed package. */
export const pagesIn = (folder) => [
  "README.md",
  "CHANGELOG.md",
  "examples/README.md",
  ...readdirSync(join(folder, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export const blocksOf = (text) =>
  [...text.matchAll(fenced)].map(([, language, note, code]) => ({ language, note, code }));

/** The headings' anchors, as GitHub makes them. */
const anchorsOf = (file) =>
  [...proseOf(file).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

/** A page's links to files or headings that do not exist. */
export function deadLinks(file) {
  const links = proseOf(file)
    .replace(/`[^`\n]*`/g, "")
    .matchAll(/\]\((?!https?:)([^)]+)\)/g);
  return [...links]
    .map(([, link]) => link)
    .filter((link) => {
      const [path, anchor] = link.split("#");
      const target = path ? join(dirname(file), path) : file;
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    });
}

import type { Word } from "@thetahat/inference";
import { keywords } from "./keywords.ts";
import { type Entry, entryOf } from "./known.ts";

/** The words and keywords that have every term of the query in their entry. Those that have it in their name come first. */
export function searchReference(query: string, words: readonly Word[]): Entry[] {
  const terms = query.toLowerCase().split(/\s+/);
  const matches = (text: string): boolean => terms.every((term) => text.toLowerCase().includes(term));
  const entries = [
    ...words.map(entryOf),
    ...[...keywords].map(([heading, description]): Entry => ({ kind: "keyword", heading, description })),
  ];
  const rank = ({ heading }: Entry): number => (matches(heading.split("(")[0]) ? 0 : 1);
  return entries
    .filter(({ kind, heading, description }) => matches(`${kind} ${heading} ${description}`))
    .sort((a, b) => rank(a) - rank(b));
}

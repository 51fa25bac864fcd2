import type { Word } from "@thetahat/inference";
import { searchReference } from "@thetahat/service";
import { byId, element } from "./dom.ts";

/** Lists the language's distributions, functions and keywords, as far as they match the search box. */
export function showReference(words: readonly Word[]): void {
  const search = byId<HTMLInputElement>("search");
  search.oninput = (): void => {
    const entries = searchReference(search.value, words).flatMap(({ kind, heading, description }) => [
      element("dt", {}, element("code", {}, heading), element("span", { className: "hint" }, ` ${kind}`)),
      element("dd", {}, description),
    ]);
    byId("reference").replaceChildren(...entries);
    byId("reference").scrollTop = 0;
    byId("found").textContent = entries.length ? `${entries.length / 2} found` : "Nothing matches.";
  };
  search.dispatchEvent(new Event("input"));
}

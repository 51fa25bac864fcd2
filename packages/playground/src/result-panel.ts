import type { PlotKind } from "@thetahat/plot";
import { byId, debounced, element, notice } from "./dom.ts";
import type { Answers, Outcome, Shown } from "./protocol.ts";

/** Each plot's tab, and what its box of names takes, if it has one. */
const tabs: Record<PlotKind, [title: string, names?: string]> = {
  intervals: ["Intervals", "quantities"],
  curve: ["Curve", "x axis, groups"],
  profile: ["Profile", "quantities"],
  contours: ["Contours", "two quantities"],
  qq: ["Q–Q"],
  path: ["Path"],
  units: ["Units"],
  band: ["Band", "x axis, groups"],
  membership: ["Membership"],
};

/** The table and the plots. The markup that it is given comes from @thetahat/plot, which escapes all of a user's text. */
export class ResultPanel {
  private readonly of = byId<HTMLInputElement>("of");
  private kinds: readonly PlotKind[] = [];
  private plot: PlotKind = "curve";

  constructor(changed: () => void) {
    byId("kinds").addEventListener("change", ({ target }) => {
      this.choose((target as HTMLInputElement).value as PlotKind);
      changed();
    });
    this.of.addEventListener("input", debounced(changed, 300));
    new ResizeObserver(debounced(changed, 100)).observe(byId("result"));
  }

  get shown(): Shown {
    return { plot: this.plot, of: this.of.value };
  }

  get pixels(): number {
    return Math.max(240, Math.min(760, byId("result").clientWidth));
  }

  choose(plot: PlotKind): void {
    this.plot = plot;
    this.of.value = "";
    this.of.placeholder = tabs[plot][1] ?? "";
    this.of.style.visibility = this.of.placeholder ? "" : "hidden";
  }

  showResult({ html, kinds }: Answers["result"]): void {
    byId("result").innerHTML = html;
    byId("plots").hidden = false;
    if (kinds.join() === this.kinds.join()) return;
    this.kinds = kinds;
    this.choose(kinds.includes("curve") ? "curve" : kinds[0]);
    const tab = (value: PlotKind): HTMLElement => {
      const radio = { type: "radio", name: "kind", value, className: "unseen", checked: value === this.plot };
      return element("label", { className: "tab" }, element("input", radio), tabs[value][0]);
    };
    byId("kinds").replaceChildren(...kinds.map(tab));
  }

  showPlot(outcome: Outcome<"plot">): void {
    const figure = byId("plot");
    if ("problem" in outcome) figure.replaceChildren(notice(outcome.problem.message, "note"));
    else {
      figure.innerHTML = outcome.answer.svg;
      figure.append(element("figcaption", {}, outcome.answer.caption));
    }
  }

  /** Dims what does not answer the present question. */
  markStale(result: boolean, plot: boolean): void {
    byId("result").classList.toggle("stale", result);
    byId("plot").classList.toggle("stale", plot);
    for (const button of byId("downloads").querySelectorAll("button")) button.disabled = result;
  }
}

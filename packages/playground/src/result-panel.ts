import type { PlotKind, XScale } from "@thetahat/plot";
import { byId, debounced, element } from "./dom.ts";
import { type Context, notice } from "./messages.ts";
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
  private readonly logAxis = byId<HTMLInputElement>("log-axis");
  private xScale: XScale = "auto";
  private kinds: readonly PlotKind[] = [];
  private plot: PlotKind = "curve";

  constructor(changed: () => void) {
    byId("kinds").addEventListener("change", ({ target }) => {
      this.choose((target as HTMLInputElement).value as PlotKind);
      changed();
    });
    this.of.addEventListener("input", debounced(changed, 300));
    this.logAxis.addEventListener("change", () => {
      this.xScale = this.logAxis.checked ? "log" : "linear";
      changed();
    });
    new ResizeObserver(debounced(changed, 100)).observe(byId("result"));
  }

  get shown(): Shown {
    return { plot: this.plot, of: this.of.value, xScale: this.xScale };
  }

  get hasResult(): boolean {
    return this.kinds.length > 0;
  }

  get pixels(): number {
    return Math.max(240, Math.min(760, byId("result").clientWidth));
  }

  /** Drops the choices that were made for another model. */
  reset(): void {
    this.choose(this.plot);
  }

  private choose(plot: PlotKind): void {
    this.plot = plot;
    this.xScale = "auto";
    this.of.value = "";
    this.of.placeholder = tabs[plot][1] ?? "";
    this.of.style.visibility = this.of.placeholder ? "" : "hidden";
  }

  showResult({ html, findings, kinds }: Answers["result"], context: Context): void {
    byId("result").innerHTML = html;
    for (const finding of findings) {
      const paragraph = byId("result").appendChild(notice(finding, context));
      paragraph.prepend(element("b", {}, finding.code ?? ""), " ");
    }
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

  showPlot(outcome: Outcome<"plot">, context: Context): void {
    const figure = byId("plot");
    const xScale = "answer" in outcome ? outcome.answer.xScale : undefined;
    // If the axis that was chosen is refused, the box must stay so that it can be undone.
    (this.logAxis.parentElement as HTMLElement).hidden = !xScale && this.xScale === "auto";
    if (xScale) this.logAxis.checked = xScale === "log";
    if ("problem" in outcome) figure.replaceChildren(notice({ ...outcome.problem, isNote: true }, context));
    else {
      figure.innerHTML = outcome.answer.svg;
      figure.append(element("figcaption", {}, outcome.answer.caption));
    }
  }

  /** Dims what does not answer the present question. */
  markStale(result: boolean, plot: boolean): void {
    byId("result").classList.toggle("stale", result);
    byId("plot").classList.toggle("stale", plot);
  }
}

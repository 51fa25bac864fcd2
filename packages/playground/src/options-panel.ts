import { byId } from "./dom.ts";
import { Fields } from "./fields.ts";
import { type Answers, defaultSettings, type Settings } from "./protocol.ts";

/** The method, the level and the credal options, with the slider for δ. */
export class OptionsPanel {
  private readonly slider = byId<HTMLInputElement>("slider");
  private readonly fields: Fields<Settings>;

  constructor(changed: (values: Partial<Settings>, runsOn: boolean) => void) {
    // A width belongs to the scale of one parameter.
    this.fields = new Fields(byId<HTMLFormElement>("options"), (values, runsOn) =>
      changed("vary" in values ? { ...values, width: defaultSettings.width } : values, runsOn),
    );
    // An empty box stands for the default, but would step from 0.
    const level = this.fields.field("level");
    const fillLevel = (): void => {
      level.value ||= defaultSettings.level;
    };
    level.addEventListener("pointerdown", fillLevel);
    level.addEventListener("keydown", (event) => /^Arrow(Up|Down)$/.test((event as KeyboardEvent).key) && fillLevel());
    this.slider.addEventListener("input", () => changed({ width: this.slider.value }, true));
    for (const button of this.fields.form.querySelectorAll("button"))
      button.addEventListener("click", () => changed({ width: button.dataset.width }, false));
  }

  show(settings: Settings, parameters: readonly string[], columns: readonly string[]): void {
    const { fields } = this;
    fields.offer("vary", parameters, settings.vary);
    fields.offer("by", columns, settings.by);
    fields.show(settings);
    fields.form.classList.toggle("varies", settings.vary !== "");
    const described = [...byId("methods").querySelectorAll("dt")].find((term) => term.textContent === settings.method);
    byId("method-help").textContent = described?.nextElementSibling?.textContent ?? "";
  }

  /** The slider reaches about twice the elbow, in round steps. */
  showWidth({ width, elbow }: Answers["result"]): void {
    this.slider.disabled = width === undefined && elbow === undefined;
    const reach = 2 * (elbow ?? 0) || 1;
    const power = Math.floor(Math.log10(reach / 40));
    const step = Number(`1e${power}`);
    const typed = Number(this.fields.field("width").value || Number.NaN);
    const value = Number.isFinite(typed) ? typed : (width ?? 0);
    this.slider.step = String(step);
    this.slider.max = `${Math.max(Math.ceil(reach / step), Math.round(value / step))}e${power}`;
    this.slider.value = String(value);
  }
}

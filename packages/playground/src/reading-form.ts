import { byId } from "./dom.ts";
import { Fields } from "./fields.ts";
import type { Answers, Reading, Source } from "./protocol.ts";

/** The fields that say how one file is read. Any that is set is in sight. */
export class ReadingForm {
  private readonly fields: Fields<Reading>;
  private source: Source | undefined;

  constructor(parent: HTMLElement, changed: (source: Source, runsOn: boolean) => void) {
    parent.append(byId<HTMLTemplateElement>("reading").content.cloneNode(true));
    this.fields = new Fields(parent.lastElementChild as HTMLFormElement, (values, runsOn) => {
      if (this.source) changed({ ...this.source, reading: { ...this.source.reading, ...values } }, runsOn);
    });
  }

  /** Until a changed file has been read again, its sheets stay as they are listed. */
  show(source: Source | undefined, read: Answers["data"] | undefined): void {
    const { fields } = this;
    const isAnother = source?.id !== this.source?.id;
    this.source = source;
    fields.form.hidden = !source;
    if (!source) return;
    if (read || isAnother) {
      fields.offer("sheet", read?.sheets ?? [], source.reading.sheet);
      (fields.field("sheet").parentElement as HTMLElement).hidden = !read?.sheets.length;
    }
    fields.show({ ...source.reading, sheet: source.reading.sheet || (read?.preview?.sheet ?? "") });
    const details = fields.form.querySelector("details") as HTMLDetailsElement;
    if (Object.values({ ...source.reading, sheet: "" }).some(Boolean)) details.open = true;
  }
}

import { printable } from "@thetahat/parser";
import { byId, element, redrawn } from "./dom.ts";
import { contentOf, listenForData } from "./intake.ts";
import { type Context, notice } from "./messages.ts";
import { previewOf, summaryOf } from "./preview.ts";
import type { Answers, Problem, Source } from "./protocol.ts";
import { ReadingForm } from "./reading-form.ts";
import { asEdited, type Change, isExample, newSource } from "./work.ts";

const PASTED = "pasted data";

const pastedText = (source?: Source): string | undefined =>
  typeof source?.content === "string" && !isExample(source) ? source.content : undefined;
const headerOf = (text?: string): string | undefined => text?.split("\n", 1)[0];

/** Takes data that is opened, dropped or pasted. It is only an offer, which changes nothing, until it has been read. */
export class DataPanel {
  private readonly box = byId<HTMLTextAreaElement>("paste");
  private readonly reading: ReadingForm;
  private readonly rereading = new ReadingForm(byId("refused"), (source) => this.propose(source));
  private readonly preview = redrawn("preview");
  private readonly reason = redrawn("refusal");
  private source: Source | undefined;
  /** Whether the offer comes from the box, and so is what the box shows. */
  private isTyped = false;
  /** Why a file was turned away before it became an offer. */
  private refusal: Problem | undefined;
  offer: Source | undefined;

  constructor(
    private readonly change: Change,
    private readonly offered: () => void,
  ) {
    this.reading = new ReadingForm(byId("data"), (source, runsOn) =>
      change({ source }, "how the file is read", runsOn),
    );
    listenForData(
      (file) => this.open(file),
      (text) => this.propose(newSource(PASTED, contentOf(text)), false),
    );
    this.box.addEventListener("input", (event) => this.takeTyped((event as InputEvent).inputType));
    byId("dismiss").addEventListener("click", () => this.propose(undefined));
    byId("clear-data").addEventListener("click", () => {
      this.withdraw();
      change({ source: undefined }, "clearing the data");
    });
  }

  private async open(file: File): Promise<void> {
    try {
      // A copy, since a browser refuses to read a file again once it has been edited.
      const bytes = await file.arrayBuffer();
      if (!file.name.endsWith(".model")) return this.propose(newSource(file.name, new Blob([bytes])), false);
      const model = asEdited(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
      if (model.trim()) this.change({ model }, `opening ${file.name}`);
      else this.refuse(`\`${file.name}\` is empty, so nothing has changed.`);
    } catch (error) {
      const fault = error instanceof TypeError ? "is not UTF-8 text" : "cannot be read";
      this.refuse(`\`${file.name}\` ${fault}, so nothing has changed.`);
    }
  }

  private takeTyped(inputType: string): void {
    const text = this.box.value;
    const last = this.offer ?? this.source;
    if (text.trim()) {
      const isEdit = inputType !== "insertFromPaste" && headerOf(pastedText(last)) === headerOf(text);
      this.propose({ ...newSource(PASTED, text), ...(isEdit && { reading: last?.reading }) }, true);
    } else {
      this.propose(undefined, true);
      if (pastedText(this.source) !== undefined) this.change({ source: undefined }, "the pasted table", true);
    }
  }

  propose(offer: Source | undefined, isTyped = !!offer && this.isTyped): void {
    Object.assign(this, { offer, isTyped, refusal: undefined });
    this.offered();
  }

  refuse(message: string): void {
    this.withdraw();
    this.refusal = { message };
    this.offered();
  }

  withdraw(): void {
    Object.assign(this, { offer: undefined, isTyped: false, refusal: undefined });
  }

  /** Makes the offer the data. */
  accept(): void {
    const { offer, isTyped } = this;
    this.withdraw();
    this.change({ source: offer }, offer?.name === PASTED ? "the pasted table" : `opening ${offer?.name}`, isTyped);
  }

  /** `read` is what has been made of the source so far, and `tried` of the offer. */
  show(source: Source | undefined, context: Context, read?: Answers["data"], tried?: Answers["data"]): void {
    this.source = source;
    const text = pastedText(source) ?? "";
    if (!this.isTyped && this.box.value !== text) this.box.value = text;
    byId("data-summary").textContent = summaryOf(source, read?.preview);
    byId<HTMLButtonElement>("clear-data").disabled = !source;
    this.reading.show(source, read);
    if (read || !source)
      this.preview(read, () =>
        read?.preview ? previewOf(read.preview, context) : read?.problem ? [notice(read.problem, context)] : [],
      );
    // While an offer is read again with another setting, its fields stay in sight.
    if (tried || !this.offer) this.showRefusal(context, tried);
  }

  private showRefusal({ own }: Context, tried?: Answers["data"]): void {
    const frame = byId("refused");
    const problem = this.refusal ?? tried?.problem;
    const lead = this.offer ? [`${printable(this.offer.name)} is not in use, and nothing has changed.`] : [];
    const appears = problem && frame.hidden;
    frame.hidden = !problem;
    this.rereading.show(this.offer, tried);
    this.reason([problem, lead], () =>
      problem ? [...lead.map((text) => element("p", {}, text)), notice(problem, { own, fields: "#refused" })] : [],
    );
    if (appears) frame.scrollIntoView({ block: "nearest" });
  }
}

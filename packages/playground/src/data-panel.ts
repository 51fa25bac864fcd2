import { printable } from "@thetahat/parser";
import { byId, debounced, element, fieldOf, liveForm, notice } from "./dom.ts";
import { exampleData } from "./examples.ts";
import type { Answers, Outcome, Source } from "./protocol.ts";

function showData(summary: string, ...preview: HTMLElement[]): void {
  byId("data-summary").textContent = summary;
  byId("preview").replaceChildren(...preview);
}

function previewOf({ names, head, numeric }: Answers["data"]): HTMLElement {
  const classes = numeric.map((isNumber) => (isNumber ? "number" : ""));
  const line = (tag: "th" | "td", cells: readonly string[]): HTMLElement =>
    element("tr", {}, ...classes.map((className, j) => element(tag, { className }, printable(cells[j]))));
  const body = element("tbody", {}, ...head.map((cells) => line("td", cells)));
  return element("table", {}, element("thead", {}, line("th", names)), body);
}

/** Takes data that is opened, dropped or pasted, and shows its first rows. */
export class DataPanel {
  private given: Omit<Source, "reading"> | undefined;
  private count = 0;
  private readonly readSoon = debounced(() => this.changed(), 300);
  private readonly reading = liveForm("reading", this.readSoon);
  private readonly paste = byId<HTMLTextAreaElement>("paste");
  /** The name of the data, if it is an example's. */
  example = "";

  constructor(
    private readonly changed: () => void,
    takeModel: (text: string) => void,
  ) {
    const takeFiles = async (files: Iterable<File>): Promise<void> => {
      for (const file of [...files]) {
        if (file.name.endsWith(".model")) takeModel(await file.text());
        else this.take(file.name, file);
      }
    };
    const chooser = byId<HTMLInputElement>("file");
    chooser.addEventListener("change", () => {
      takeFiles(chooser.files ?? []);
      // So that the same file can be chosen again once it has been edited.
      chooser.value = "";
    });
    byId("clear-data").addEventListener("click", () => this.take(""));
    const takeText = (text: string): void => this.take("pasted data", text.trim() ? new Blob([text]) : undefined);
    const takePasted = debounced(() => takeText(this.paste.value), 200);
    this.paste.addEventListener("input", takePasted);
    document.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      const inField = (event.target as Element).closest("input, textarea, .cm-editor");
      // A text box cannot lay out a large table in reasonable time.
      if (inField && !(inField === this.paste && text.length > 200_000)) return;
      event.preventDefault();
      if (text) takeText(text);
      else takeFiles(event.clipboardData?.files ?? []);
    });
    // Caught on the way down, before the editor can take a data file for text.
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      const handle = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        document.body.classList.toggle("dropping", type === "dragover");
        if (type === "drop") takeFiles(event.dataTransfer.files);
      };
      document.addEventListener(type, handle, { capture: true });
    }
  }

  get source(): Source | undefined {
    const [sheet, delimiter, decimal, missing] = ["sheet", "delimiter", "decimal", "missing"].map(
      (name) => fieldOf(this.reading, name).value || undefined,
    );
    const reading = { sheet, delimiter, decimal, missing };
    return this.given && { ...this.given, reading: reading as Source["reading"] };
  }

  /** With a name that no example's data has, the user's own data stays. */
  takeExample(name: string): void {
    const text = exampleData.get(name);
    if (text === undefined && !this.example) return;
    this.reading.reset();
    this.take(name, text === undefined ? undefined : new Blob([text]), true);
  }

  private take(name: string, blob?: Blob, isExample = false): void {
    this.given = blob && { id: ++this.count, name, blob };
    this.example = blob && isExample ? name : "";
    showData(blob ? printable(name) : "none");
    this.changed();
  }

  show(outcome: Outcome<"data">): void {
    const name = printable(this.given?.name ?? "");
    if ("problem" in outcome) showData(name, notice(outcome.problem.message));
    else {
      const { rows, names } = outcome.answer;
      showData(`${name}, ${rows.toLocaleString("en")} × ${names.length}`, previewOf(outcome.answer));
    }
  }
}

import { byId, save } from "./dom.ts";
import { type Context, notice } from "./messages.ts";
import type { Asks, Format, Job, Outcome } from "./protocol.ts";

const fileNames: Record<Format, string> = {
  svg: "plot.svg",
  html: "report.html",
  csv: "estimates.csv",
  md: "estimates.md",
};

type FileJob = Extract<Job, { kind: "file" }>;

function sayUnsaved(format: Format, reason: string, context: Context): void {
  byId("unsaved").append(notice({ message: `${fileNames[format]} was not saved: ${reason}` }, context));
}

/** The files that were asked for, in turn. Each is of the result that was shown then, whatever has changed since. */
export class Downloads {
  readonly waiting: FileJob[] = [];
  private readonly buttons = byId("downloads").querySelectorAll("button");
  private count = 0;

  constructor(shown: () => Pick<Asks["file"], "question" | "shown">, asked: () => void) {
    for (const button of this.buttons)
      button.addEventListener("click", () => {
        this.waiting.push({ kind: "file", ...shown(), format: button.dataset.format as Format, number: ++this.count });
        byId("unsaved").replaceChildren();
        asked();
      });
  }

  receive({ format }: FileJob, outcome: Outcome<"file">, context: Context): void {
    this.waiting.shift();
    if ("answer" in outcome) save(fileNames[format], outcome.answer);
    else sayUnsaved(format, outcome.problem.message, context);
  }

  /** A file goes before any other job, so one that stayed would hold up every later fit. */
  cancel(context: Context): void {
    for (const { format } of this.waiting.splice(0)) sayUnsaved(format, "you pressed Stop", context);
  }

  show(isFitted: boolean): void {
    for (const button of this.buttons) button.disabled = !isFitted;
    const names = this.waiting.map(({ format }) => fileNames[format]);
    byId("saving").textContent = names.length ? `to be written: ${names.join(", ")}` : "";
  }
}

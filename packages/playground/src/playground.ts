import { parseAll } from "@thetahat/parser";
import { DataPanel } from "./data-panel.ts";
import { byId, debounced, notice, save } from "./dom.ts";
import { Editor } from "./editor/editor.ts";
import type { Setup } from "./link.ts";
import { OptionsPanel } from "./options-panel.ts";
import { problemOf } from "./problem.ts";
import type { Format, Job, Kind, Outcome, Problem, Question } from "./protocol.ts";
import { ResultPanel } from "./result-panel.ts";
import { type Client, keyOf, Scheduler } from "./scheduler.ts";

const TYPING_PAUSE_MS = 180;
const fileNames: Record<Format, string> = {
  svg: "plot.svg",
  html: "report.html",
  csv: "estimates.csv",
  md: "estimates.md",
};
const doing: Partial<Record<Kind, string>> = {
  data: "reading the data",
  result: "fitting",
  plot: "drawing",
  file: "writing the file",
};

const duration = (milliseconds: number): string =>
  milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;

/** Works out from the panels what should be shown, and hands each answer to its panel. */
export class Playground implements Client {
  private readonly changed = (): void => this.refresh();
  private readonly readSoon = debounced(() => this.readModel(), TYPING_PAUSE_MS);
  private readonly editor = new Editor(byId("editor"), this.readSoon);
  private readonly data = new DataPanel(this.changed, (text) => {
    this.editor.text = text;
  });
  private readonly options = new OptionsPanel(this.changed);
  private readonly results = new ResultPanel(this.changed);
  private readonly scheduler = new Scheduler(
    () => new Worker(new URL("./worker/worker.ts", import.meta.url), { type: "module" }),
    this,
  );
  private readonly received = new Map<Kind, { key: string; outcome: Outcome }>();
  private model = { text: "", isEmpty: true, problems: [] as Problem[] };
  private download: Job | undefined;
  /** What was wanted when the user pressed Stop. */
  private stopped: string | undefined;
  private shownProblems = "";

  constructor(private readonly onSetup: (setup: Setup) => void) {
    byId("stop").addEventListener("click", () => {
      this.download = undefined;
      this.stopped = this.stopped === undefined ? this.intent() : undefined;
      if (this.stopped !== undefined) this.scheduler.stop();
      this.refresh();
    });
    for (const button of byId("downloads").querySelectorAll("button"))
      button.addEventListener("click", () => {
        const format = button.dataset.format as Format;
        this.download = { kind: "file", question: this.question, shown: this.results.shown, format };
        this.stopped = undefined;
        this.scheduler.forget("file");
        this.refresh();
      });
  }

  get setup(): Setup {
    return { ...this.options.settings, model: this.editor.text, data: this.data.example };
  }

  load(setup: Setup): void {
    this.editor.text = setup.model;
    this.model.isEmpty = true;
    this.options.settings = setup;
    this.results.choose(this.results.shown.plot);
    this.data.takeExample(setup.data);
    this.readModel();
  }

  private readModel(): void {
    const { text } = this.editor;
    const { model, errors } = parseAll(text);
    this.model = { text, isEmpty: !model.statements.length, problems: errors.map((error) => problemOf(error, text)) };
    this.refresh();
  }

  private get question(): Question {
    return { ...this.options.settings, model: this.model.text, source: this.data.source };
  }

  private intent(): string {
    return keyOf([this.question, this.results.shown]);
  }

  private outcomeOf<K extends Kind>(job: Extract<Job, { kind: K }> & { kind: K }): Outcome<K> | undefined {
    const last = this.received.get(job.kind);
    return last?.key === keyOf(job) ? (last.outcome as Outcome<K>) : undefined;
  }

  wanted(): Job[] {
    if (this.stopped !== undefined) return [];
    const { question } = this;
    const { model, source } = question;
    const jobs: Job[] = [{ kind: "words" }];
    if (source) jobs.push({ kind: "data", source });
    const isUnread = source && "problem" in (this.outcomeOf({ kind: "data", source }) ?? {});
    if (isUnread || this.model.isEmpty) return jobs;
    jobs.push({ kind: "analysis", model, source });
    if (this.model.problems.length) return jobs;
    jobs.push({ kind: "result", question });
    if (!("answer" in (this.outcomeOf({ kind: "result", question }) ?? {}))) return jobs;
    return [...jobs, ...(this.download ? [this.download] : []), this.plotJob()];
  }

  private plotJob(): Extract<Job, { kind: "plot" }> {
    return { kind: "plot", question: this.question, shown: this.results.shown, pixels: this.results.pixels };
  }

  receive(job: Job, outcome: Outcome): void {
    this.received.set(job.kind, { key: keyOf(job), outcome });
    const { words, data, analysis, result, plot, file } = { [job.kind]: outcome } as { [K in Kind]?: Outcome<K> };
    if (words && "answer" in words) this.editor.learn({ words: words.answer });
    if (data && keyOf(job) === keyOf({ kind: "data", source: this.data.source })) {
      const columns = "answer" in data ? data.answer.names : [];
      this.data.show(data);
      this.editor.learn({ columns });
      this.options.offer("by", columns);
    }
    if (analysis && "answer" in analysis && analysis.answer.roles) {
      this.editor.learn({ parameters: analysis.answer.known.parameters });
      this.options.offer("vary", analysis.answer.roles.parameters);
    }
    if (result && "answer" in result) {
      this.results.showResult(result.answer);
      this.options.showWidth(result.answer);
    }
    if (plot) this.results.showPlot(plot);
    if (file && job.kind === "file") {
      this.download = undefined;
      if ("answer" in file) save(fileNames[job.format], file.answer);
      else this.results.showPlot(file);
    }
    this.showState();
  }

  busy(job?: Job, progress?: string): void {
    const outcome = this.outcomeOf({ kind: "result", question: this.question });
    const took = outcome && "answer" in outcome ? `fitted in ${duration(outcome.answer.milliseconds)}` : "";
    const isStopped = this.stopped !== undefined;
    const idle = isStopped ? "stopped" : took;
    byId("status").textContent = job ? `${progress || doing[job.kind] || "checking"}…` : idle;
    byId("stop").textContent = isStopped ? "Resume" : "Stop";
    byId("stop").hidden = !job && !isStopped;
    document.body.ariaBusy = String(job !== undefined);
  }

  private refresh(): void {
    if (this.stopped !== this.intent()) this.stopped = undefined;
    if (!this.data.source) this.editor.learn({ columns: [] });
    this.showState();
    this.scheduler.update();
    this.onSetup(this.setup);
  }

  private showState(): void {
    const outcome = this.outcomeOf({ kind: "result", question: this.question });
    const isFitted = outcome !== undefined && "answer" in outcome;
    this.results.markStale(!isFitted, !isFitted || !this.outcomeOf(this.plotJob()));
    const analysis = this.outcomeOf({ kind: "analysis", model: this.model.text, source: this.data.source });
    // The page finds the syntax errors at once, and the worker adds the rest. A fit may refuse more, such as an option.
    const found = analysis && "answer" in analysis ? analysis.answer.problems : this.model.problems;
    const problems = !found.length && outcome && "problem" in outcome ? [outcome.problem] : found;
    // Places refer to the text as it was last read, and typing may have gone on since.
    if (this.editor.text === this.model.text) this.editor.mark(problems);
    // A screen reader reads an alert out each time that it is replaced.
    if (this.shownProblems !== keyOf(problems))
      byId("problems").replaceChildren(...problems.map(({ message }) => notice(message)));
    this.shownProblems = keyOf(problems);
  }
}

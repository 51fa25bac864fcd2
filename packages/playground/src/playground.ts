import { freeNames, parseAll } from "@thetahat/parser";
import { DataPanel } from "./data-panel.ts";
import { byId, debounced, redrawn } from "./dom.ts";
import { Downloads } from "./downloads.ts";
import { Editor } from "./editor/editor.ts";
import type { History } from "./history.ts";
import type { Setup } from "./link.ts";
import { type Context, notice } from "./messages.ts";
import { OptionsPanel } from "./options-panel.ts";
import { problemOf } from "./problem.ts";
import { type Answers, type Job, type Kind, keyOf, type Outcome, type Problem, type Question } from "./protocol.ts";
import { showReference } from "./reference.ts";
import { ResultPanel } from "./result-panel.ts";
import { type Client, Scheduler } from "./scheduler.ts";
import { showStatus } from "./status.ts";
import { type Change, isExample, type Work, workFrom } from "./work.ts";

const TYPING_PAUSE_MS = 180;

function parsed(text: string): { text: string; isEmpty: boolean; names: string[]; problems: Problem[] } {
  const { model, errors } = parseAll(text);
  const problems = errors.map((error) => problemOf(error, text));
  return { text, isEmpty: !model.statements.length && !errors.length, names: freeNames(model), problems };
}

/** Works out from the work what should be shown, and hands each answer to its panel. */
export class Playground implements Client {
  private readonly refresh = (): void => this.update();
  private readonly updateSoon = debounced(this.refresh, TYPING_PAUSE_MS);
  private readonly change: Change = (parts, label, runsOn) => {
    const work = { ...this.work, ...parts };
    if (keyOf(work) !== keyOf(this.work)) {
      this.history.record(work, label, runsOn);
      this.onChange();
    }
    if (runsOn && "model" in parts) this.updateSoon();
    else this.update();
  };
  private readonly editor = new Editor(byId("editor"), (model, runsOn) => this.change({ model }, "typing", runsOn));
  private readonly options = new OptionsPanel((values, runsOn) =>
    this.change({ settings: { ...this.work.settings, ...values } }, "the change of option", runsOn),
  );
  private readonly results = new ResultPanel(this.refresh);
  private readonly downloads = new Downloads(
    () => ({ question: this.question, shown: this.results.shown }),
    () => this.resume(),
  );
  private readonly scheduler = new Scheduler(
    () => new Worker(new URL("./worker/worker.ts", import.meta.url), { type: "module" }),
    this,
  );
  private readonly received = new Map<Kind, { key: string; outcome: Outcome }>();
  private readonly showProblems = redrawn("problems");
  /** As of the last pause in typing. */
  private model = parsed("");
  /** Those of the last model that had no error. */
  private parameters: readonly string[] = [];
  private running: { job?: Job; progress?: string } = {};
  /** What was wanted when the user pressed Stop. */
  private stopped: string | undefined;
  readonly data = new DataPanel(this.change, () => {
    this.onChange();
    this.update();
  });

  constructor(
    readonly history: History<Work>,
    private readonly onChange: () => void,
  ) {
    byId("stop").addEventListener("click", () => {
      if (this.stopped !== undefined) return this.resume();
      this.stopped = this.intent();
      this.scheduler.stop();
      this.downloads.cancel(this.context);
      this.update();
    });
  }

  private get work(): Work {
    return this.history.present;
  }

  /** What a link to the work holds. */
  get setup(): Setup {
    const { model, settings, source, needs } = this.work;
    const read = new Set([...parsed(model).names, settings.vary && settings.by]);
    const columns = [...new Set([...this.columns, ...needs])].filter((name) => read.has(name));
    const data = isExample(source) ? (source?.name ?? "") : "";
    return { ...settings, model, data, columns: data ? [] : columns };
  }

  load(setup: Setup, label: string): void {
    this.data.withdraw();
    this.results.reset();
    this.change(workFrom(setup, this.work), label);
  }

  move(move: -1 | 1): void {
    this.data.withdraw();
    this.history.move(move);
    this.onChange();
    this.update();
  }

  private resume(): void {
    this.stopped = undefined;
    this.update();
  }

  private get question(): Question {
    return { ...this.work.settings, model: this.model.text, source: this.work.source };
  }

  private intent(): string {
    return keyOf([this.question, this.results.shown, this.data.offer]);
  }

  private outcomeOf<K extends Kind>(job: Extract<Job, { kind: K }> & { kind: K }): Outcome<K> | undefined {
    const last = this.received.get(job.kind);
    return last?.key === keyOf(job) ? (last.outcome as Outcome<K>) : undefined;
  }

  /** What has been made of the data, or of the file that is offered in its place. */
  private read(kind: "data" | "offer"): Answers["data"] | undefined {
    const source = kind === "data" ? this.work.source : this.data.offer;
    const outcome = source && this.outcomeOf<typeof kind>({ kind, source });
    return outcome && ("answer" in outcome ? outcome.answer : { sheets: [], ...outcome });
  }

  private get columns(): readonly string[] {
    return this.read("data")?.preview?.names ?? [];
  }

  /** Without these a link's model would take their names for parameters. */
  private get absentColumns(): string[] {
    const { columns } = this;
    return this.work.needs.filter((name) => this.model.names.includes(name) && !columns.includes(name));
  }

  private get context(): Context {
    return { own: new Set([...this.model.names, ...this.columns]), fields: "#data, #options" };
  }

  wanted(): Job[] {
    if (this.stopped !== undefined) return [];
    const { question } = this;
    const { model, source } = question;
    const jobs: Job[] = [...this.downloads.waiting.slice(0, 1), { kind: "words" }];
    if (this.data.offer) jobs.push({ kind: "offer", source: this.data.offer });
    if (source) jobs.push({ kind: "data", source });
    if (this.read("data")?.problem || this.model.isEmpty || this.absentColumns.length) return jobs;
    jobs.push({ kind: "analysis", model, source });
    if (this.model.problems.length) return jobs;
    jobs.push({ kind: "result", question });
    return "answer" in (this.outcomeOf({ kind: "result", question }) ?? {}) ? [...jobs, this.plotJob()] : jobs;
  }

  private plotJob(): Extract<Job, { kind: "plot" }> {
    return { kind: "plot", question: this.question, shown: this.results.shown, pixels: this.results.pixels };
  }

  receive(job: Job, outcome: Outcome): void {
    this.received.set(job.kind, { key: keyOf(job), outcome });
    const { words, analysis, result, plot, file } = { [job.kind]: outcome } as { [K in Kind]?: Outcome<K> };
    if (words && "answer" in words) {
      this.editor.learn({ words: words.answer });
      showReference(words.answer);
    }
    if (analysis && "answer" in analysis && analysis.answer.roles) {
      this.editor.learn({ parameters: analysis.answer.known.parameters });
      this.parameters = analysis.answer.roles.parameters;
    }
    if (result && "answer" in result) {
      this.results.showResult(result.answer, this.context);
      this.options.showWidth(result.answer);
    }
    if (plot) this.results.showPlot(plot, this.context);
    if (file && job.kind === "file") this.downloads.receive(job, file, this.context);
    if (this.read("offer")?.preview) this.data.accept();
    this.show();
  }

  busy(job?: Job, progress?: string): void {
    this.running = { job, progress };
    this.showProgress();
  }

  update(): void {
    if (this.model.text !== this.work.model) this.model = parsed(this.work.model);
    if (this.stopped !== this.intent()) this.stopped = undefined;
    this.editor.show(this.work.model);
    this.show();
    this.scheduler.update();
  }

  private problems(): Problem[] {
    if (this.work.source && !this.read("data")) return this.model.problems;
    const absent = this.absentColumns.map((name) => `\`${name}\``).join(", ");
    if (absent) {
      const message = `This model was shared without its data. Open a file, or paste a table, with these columns: ${absent}.`;
      return [{ message, isNote: true }];
    }
    const outcome = this.outcomeOf({ kind: "result", question: this.question });
    const analysis = this.outcomeOf({ kind: "analysis", model: this.model.text, source: this.work.source });
    // The page finds the syntax errors at once, and the worker adds the rest. A fit may refuse more, such as an option.
    const found = analysis && "answer" in analysis ? analysis.answer.problems : this.model.problems;
    return !found.length && outcome && "problem" in outcome ? [outcome.problem] : found;
  }

  private show(): void {
    const { work, columns, context } = this;
    const problems = this.problems();
    this.editor.learn({ columns });
    // Places refer to the text as it was last read, and typing may have gone on since.
    if (work.model === this.model.text) this.editor.mark(problems, (problem) => notice(problem, context));
    this.showProblems(problems, () => problems.map((problem) => notice(problem, context)));
    this.data.show(work.source, context, this.read("data"), this.read("offer"));
    this.options.show(work.settings, this.parameters, columns);
    this.showProgress();
  }

  private showProgress(): void {
    const outcome = this.outcomeOf({ kind: "result", question: this.question });
    const result = outcome && "answer" in outcome ? outcome.answer : undefined;
    this.results.markStale(!result, !result || !this.outcomeOf(this.plotJob()));
    this.downloads.show(!!result);
    showStatus({
      ...this.running,
      milliseconds: result?.milliseconds,
      isStopped: this.stopped !== undefined,
      isEmpty: this.model.isEmpty,
      hasResult: this.results.hasResult,
    });
  }
}

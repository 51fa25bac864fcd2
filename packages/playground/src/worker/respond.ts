import { readTable, type Table } from "@thetahat/data";
import {
  type CredalOptions,
  type CredalResult,
  credal,
  type FitOptions,
  fit,
  InputError,
  splitLabels,
  vocabulary,
} from "@thetahat/inference";
import type { Report } from "@thetahat/inference/jobs";
import { printable } from "@thetahat/parser";
import {
  draw,
  type Figure,
  figure,
  plotKinds,
  type Result,
  report,
  resultHtml,
  toCsv,
  toMarkdown,
} from "@thetahat/plot";
import { analyse } from "@thetahat/service";
import { problemOf } from "../problem.ts";
import type { Answers, Asks, Job, Kind, Outcome, Question, Shown, Source } from "../protocol.ts";

const HEAD_ROWS = 4;
const HEAD_COLUMNS = 30;

/** Keeps the last value that it made, for as long as it is asked for with the same key. */
function latest<T>(): (key: unknown, make: () => T) => T {
  let kept: { key: string; value: T } | undefined;
  return (key, make) => {
    const text = JSON.stringify(key);
    if (kept?.key !== text) {
      // Large data is let go before its successor is made.
      kept = undefined;
      kept = { key: text, value: make() };
    }
    return kept.value;
  };
}

function headOf(table: Table): Answers["data"] {
  const count = Math.min(HEAD_ROWS, table.rows);
  const columns = table.names.slice(0, HEAD_COLUMNS).map((name) => {
    try {
      return table.column(name);
    } catch (error) {
      // A column's fault is reported if the model uses it.
      if (error instanceof InputError) return { codes: new Float64Array(count), levels: ["?"] };
      throw error;
    }
  });
  const cell = (column: (typeof columns)[number], row: number): string =>
    "codes" in column ? printable(column.levels[column.codes[row]] ?? "NA") : String(column[row]).replace("NaN", "NA");
  const head = Array.from({ length: count }, (_, row) => columns.map((column) => cell(column, row)));
  return { names: table.names, rows: table.rows, head, numeric: columns.map((column) => !("codes" in column)) };
}

function widthOf(text: string): CredalOptions["width"] {
  const word = text.trim() || "elbow";
  return word === "elbow" || word === "cv" ? word : word.split(",").map(Number);
}

// The table, the fit and the figure are each made again only when what they rest on changes.
const [tables, studies, elbows] = [latest<Promise<Table>>(), latest<CredalResult>(), latest<number | undefined>()];
const [results, figures] = [latest<Result>(), latest<Figure>()];

/** That of the job in hand. */
let sendProgress: Report | undefined;
const onProgress: Report = (progress) => sendProgress?.(progress);

const tableOf = (source: Source): Promise<Table> =>
  tables(source, () =>
    readTable(source.blob, {
      ...source.reading,
      missing: source.reading.missing ? splitLabels(source.reading.missing) : undefined,
      fileName: source.name,
      onProgress: (share) => onProgress({ stage: "reading the data", share, seconds: 0 }),
    }),
  );

async function resultOf(question: Question): Promise<Result> {
  const { model, source, method, vcov, vary, by } = question;
  const table = source && (await tableOf(source));
  const level = question.level ? Number(question.level) : undefined;
  return results(question, () => {
    if (!vary) return fit(model, table, { method, level, vcov: vcov || undefined, onProgress } as FitOptions);
    const width = widthOf(question.width);
    let fresh: CredalResult | undefined;
    const study = studies({ ...question, width: "" }, () => {
      fresh = credal(model, table ?? {}, { vary, by: by || undefined, width, level, onProgress });
      return fresh;
    });
    return fresh ?? study.refit({ width });
  });
}

async function figureOf(question: Question, shown: Shown): Promise<Figure> {
  const result = await resultOf(question);
  return figures([question, shown], () => figure(result, shown.plot, shown.of));
}

const answers: { [K in Kind]: (ask: Asks[K]) => Promise<Answers[K]> } = {
  words: async () => vocabulary(),
  data: async ({ source }) => headOf(await tableOf(source)),
  async analysis({ model, source }) {
    const { errors, roles, known } = analyse(model, source && (await tableOf(source)));
    return { roles, known, problems: errors.map((error) => problemOf(error, model)) };
  },
  async result({ question }) {
    const started = performance.now();
    const result = await resultOf(question);
    const milliseconds = performance.now() - started;
    const answer = { html: resultHtml(result), kinds: plotKinds(result), milliseconds };
    const { vary, width } = result as Partial<CredalResult>;
    if (vary?.length !== 1) return answer;
    const elbow = elbows({ ...question, width: "" }, () => (result as CredalResult).elbow?.width);
    return { ...answer, width: [width].flat()[0] ?? undefined, elbow };
  },
  async plot({ question, shown, pixels }) {
    const made = await figureOf(question, shown);
    return { svg: await draw(made, { width: pixels, theme: "page" }), caption: made.caption };
  },
  async file({ question, shown, format }) {
    if (format === "svg") return draw(await figureOf(question, shown));
    const result = await resultOf(question);
    if (format === "html") return report(result, { dataName: question.source?.name });
    return format === "csv" ? toCsv(result) : toMarkdown(result);
  },
};

export async function respond(job: Job, toPage: Report): Promise<Outcome> {
  sendProgress = toPage;
  try {
    return { answer: await answers[job.kind](job as never) };
  } catch (error) {
    return { problem: problemOf(error, "question" in job ? job.question.model : undefined) };
  }
}

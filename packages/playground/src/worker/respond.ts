import { type ReadOptions, readTable, type Table } from "@thetahat/data";
import {
  type CredalOptions,
  type CredalResult,
  credal,
  type FitOptions,
  fit,
  isFailure,
  type ModelOptions,
  splitLabels,
  vocabulary,
} from "@thetahat/inference";
import type { Report } from "@thetahat/inference/jobs";
import {
  draw,
  estimatesHtml,
  type Figure,
  figure,
  plotKinds,
  type Result,
  report,
  toCsv,
  toMarkdown,
} from "@thetahat/plot";
import { analyse } from "@thetahat/service";
import { problemOf } from "../problem.ts";
import {
  type Answers,
  type Asks,
  type Job,
  type Kind,
  keyOf,
  type Outcome,
  type Question,
  type Shown,
  type Source,
} from "../protocol.ts";
import { previewOf } from "./preview.ts";

interface Opened {
  table: Promise<Table>;
  sheets: string[];
}

/** Keeps the last value that it made, for as long as it is asked for with the same key. */
function latest<T>(): (key: unknown, make: () => T) => T {
  let kept: { key: string; value: T } | undefined;
  return (key, make) => {
    const text = keyOf(key);
    if (kept?.key !== text) {
      // Large data is let go before its successor is made.
      kept = undefined;
      kept = { key: text, value: make() };
    }
    return kept.value;
  };
}

function widthOf(text: string): CredalOptions["width"] {
  const word = text.trim() || "elbow";
  return word === "elbow" || word === "cv" ? word : word.split(",").map(Number);
}

// The table, the fit and the figure are each made again only when what they rest on changes.
const [files, studies, elbows] = [latest<Opened>(), latest<CredalResult>(), latest<number | undefined>()];
const [results, figures] = [latest<Result>(), latest<Figure>()];

/** That of the job in hand. */
let sendProgress: Report | undefined;
const onProgress: Report = (progress) => sendProgress?.(progress);

/** The sheets are filled in as soon as a workbook is opened. */
function opened(source: Source): Opened {
  return files(source, () => {
    const { sheet, delimiter, decimal, missing } = source.reading;
    const sheets: string[] = [];
    const table = readTable(source.content, {
      sheet: sheet || undefined,
      delimiter: delimiter || undefined,
      decimal: (decimal || undefined) as ReadOptions["decimal"],
      missing: missing ? splitLabels(missing) : undefined,
      fileName: source.name,
      onSheets: (names) => sheets.push(...names),
      onProgress: (share) => onProgress({ stage: "reading the data", share, seconds: 0 }),
    });
    return { table, sheets };
  });
}

async function read({ source }: Asks["data"]): Promise<Answers["data"]> {
  const { table, sheets } = opened(source);
  try {
    return { sheets, preview: previewOf(await table) };
  } catch (error) {
    return { sheets, problem: problemOf(error) };
  }
}

async function nameOf(source?: Source): Promise<string | undefined> {
  const sheet = source && (await opened(source).table).sheet;
  return sheet === undefined ? source?.name : `${source?.name}, sheet “${sheet}”`;
}

const modelOptions = (source?: Source): ModelOptions => ({ keepSummaryRows: !!source?.reading.keepSummaryRows });

async function resultOf(question: Question): Promise<Result> {
  const { model, source, method, vcov, reml, covariates, vary, by } = question;
  const table = source && (await opened(source).table);
  const level = question.level ? Number(question.level) : undefined;
  return results(question, () => {
    const shared = { level, onProgress, ...modelOptions(source) };
    const own = { method, vcov: vcov || undefined, reml: !!reml, covariates: covariates || undefined };
    if (!vary) return fit(model, table, { ...own, ...shared } as FitOptions);
    const width = widthOf(question.width);
    let fresh: CredalResult | undefined;
    const study = studies({ ...question, width: "" }, () => {
      fresh = credal(model, table ?? {}, { vary, by: by || undefined, width, ...shared });
      return fresh;
    });
    return fresh ?? study.refit({ width });
  });
}

async function figureOf(question: Question, shown: Shown): Promise<Figure> {
  const result = await resultOf(question);
  return figures([question, shown], () => figure(result, shown.plot, shown.of, { xScale: shown.xScale }));
}

const answers: { [K in Kind]: (ask: Asks[K]) => Promise<Answers[K]> } = {
  words: async () => vocabulary(),
  data: read,
  offer: read,
  async analysis({ model, source }) {
    const { errors, roles, known } = analyse(model, source && (await opened(source).table), modelOptions(source));
    return { roles, known, problems: errors.map((error) => problemOf(error, model)) };
  },
  async result({ question }) {
    const started = performance.now();
    const result = await resultOf(question);
    const milliseconds = performance.now() - started;
    const findings = result.diagnostics.map((each) => ({ ...each, isNote: !isFailure(each) }));
    const answer = { html: estimatesHtml(result), findings, kinds: plotKinds(result), milliseconds };
    const { vary, width } = result as Partial<CredalResult>;
    if (vary?.length !== 1) return answer;
    const elbow = elbows({ ...question, width: "" }, () => (result as CredalResult).elbow?.width);
    return { ...answer, width: [width].flat()[0] ?? undefined, elbow };
  },
  async plot({ question, shown, pixels }) {
    const made = await figureOf(question, shown);
    return { svg: await draw(made, { width: pixels, theme: "page" }), caption: made.caption, xScale: made.xScale };
  },
  async file({ question, shown, format }) {
    if (format === "svg") return draw(await figureOf(question, shown));
    const result = await resultOf(question);
    if (format === "html") {
      const { plot: kind, of, xScale } = shown;
      return report(result, { dataName: await nameOf(question.source), plots: [{ kind, of, xScale }] });
    }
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

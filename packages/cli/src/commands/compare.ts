import { type Comparison, compare, type FitResult, refuseUsage, type TextTable } from "@thetahat/inference";
import type { Command } from "commander";
import { withFitOptions } from "../fit-flags.ts";
import { type FitFlags, fitNotes, quietModel } from "../fitted.ts";
import { type ModelInput, readData, readModel, repeated, withDataOptions } from "../inputs.ts";
import { alignedTable } from "../layout.ts";
import { printParagraphs, setModelFile } from "../output.ts";
import { testCells } from "./questions.ts";

interface CompareFlags extends Omit<FitFlags, "expression"> {
  expression?: string[];
  nested?: boolean;
}

const fixed = (x: number | null | undefined): string => x?.toFixed(3) ?? "-";

function comparisonTable({ fits }: Comparison): TextTable {
  const [hasEvidence, hasTest] = [fits.some((fit) => fit.logEvidence !== undefined), fits.some((fit) => fit.test)];
  const header = ["", "parameters", "log-likelihood", "AIC", "BIC"].concat(
    hasEvidence ? "log evidence" : [],
    hasTest ? ["statistic", "df", "p"] : [],
  );
  return {
    header,
    numeric: header.map(Boolean),
    rows: fits.map(({ name, parameters, logLik, aic, bic, logEvidence, test }) =>
      [name, String(parameters), fixed(logLik), fixed(aic), fixed(bic)].concat(
        hasEvidence ? fixed(logEvidence) : [],
        test ? testCells(test) : hasTest ? ["", "", ""] : [],
      ),
    ),
  };
}

export function addCompare(program: Command): void {
  const command = program
    .command("compare")
    .description("AIC, BIC and likelihood-ratio tests of models of the same data")
    .argument("<files...>", "the model files, and then the data")
    .option("-e, --expression <text>", "a model's text, after those in files; may be repeated", repeated)
    .option("--nested", "test each pair even if the smaller model is not found within the larger");
  const unused = ["method", "level", "side", "null", "df", "covariates"] as const;
  withFitOptions(withDataOptions(command), unused).action(
    async (files: string[], { expression: texts = [], nested, ...flags }: CompareFlags) => {
      const models: (ModelInput & { name: string })[] = [];
      for (const path of files.slice(0, -1)) models.push({ ...(await readModel([path], flags)), name: path });
      for (const expression of texts)
        models.push({ ...(await readModel([], { ...flags, expression })), name: `model ${models.length + 1}` });
      if (!models.length || files[files.length - 1].endsWith(".model"))
        refuseUsage("`compare` takes its models, and then the data", "write compare small.model large.model data.csv");
      const twice = models.find(({ name }, i) => models.findIndex((other) => other.name === name) < i);
      if (twice) refuseUsage(`"${twice.name}" is given twice`);
      const data = await readData(files.at(-1), flags, [...models.map(({ text }) => text), flags.cluster]);
      const fits = new Map<string, FitResult>();
      for (const model of models) {
        setModelFile(model.name);
        fits.set(model.name, quietModel(model, flags).fit(data));
      }
      const comparison = compare(Object.fromEntries(fits), { nested });
      const notes = [...fits.values()].flatMap((result) => fitNotes(result));
      const diagnostics = [...new Map(notes.map((note) => [note.message, note])).values(), ...comparison.diagnostics];
      printParagraphs({ ...comparison, diagnostics }, alignedTable(comparisonTable(comparison)));
    },
  );
}

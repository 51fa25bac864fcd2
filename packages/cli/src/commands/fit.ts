import { compile, type FitOptions, fitText, readAllRows, refuseUsage, splitNames } from "@thetahat/inference";
import { type Command, Option } from "commander";
import { type DatabaseFlags, databaseOf, usingSql, withDatabase } from "../database.ts";
import { fitOptions, withFitOptions } from "../fit-flags.ts";
import { type InputFlags, readData, readModel, withModelAndData } from "../inputs.ts";
import { terminalWidth } from "../layout.ts";
import { printResult } from "../output.ts";
import { type PresentationFlags, present, withPresentation } from "../presentation.ts";
import { checkSavePath, saveOption } from "../saved-fit.ts";

type Flags = InputFlags & DatabaseFlags & FitOptions & PresentationFlags & { effects?: boolean };

const toNames = (text: string, earlier: string[] = []): string[] => earlier.concat(splitNames(text));

/** A second `--by` would replace the first, and pool its levels. */
const toOneColumn = (text: string, earlier?: string): string =>
  earlier === undefined
    ? text
    : refuseUsage("--by takes one column", "for the combinations of several, add a column that joins their labels");

export function addFit(program: Command): void {
  const command = program.command("fit").description("fit a model, with an interval for each parameter and report");
  withPresentation(withFitOptions(withDatabase(withModelAndData(command))), "fit")
    .option("--by <column>", "a separate fit for each level of this column, as one table", toOneColumn)
    .option("--only <name,...>", "work out and print only these rows", toNames)
    .option("--simultaneous", "limits that hold jointly for all the reports, as Tukey's and Dunnett's do")
    .addOption(new Option("--effects", "print each group's random effect, with its standard error").conflicts("by"))
    .addOption(saveOption())
    .action(async (modelPath, dataPath, flags: Flags) => {
      const input = await readModel([modelPath, dataPath], flags);
      if (flags.save !== undefined) checkSavePath(flags.save, [modelPath, dataPath]);
      const { by, only, simultaneous } = flags;
      const options = { ...input.options, ...fitOptions(flags), by, only, simultaneous };
      const model = compile(input.text, options);
      const database = databaseOf(flags, input.dataPath);
      const inMemory = [flags.save, flags.plot, flags.report].some(Boolean);
      const result = database
        ? await usingSql(({ fitSql }, signal) => fitSql(input.text, { ...database, inMemory }, { ...options, signal }))
        : model.fit(await readData(input.dataPath, flags, [input.text, flags.cluster, by]));
      if (flags.effects && !result.roles.random.length)
        refuseUsage("`--effects` prints random effects, and this model has no `random` statement");
      readAllRows(result);
      await present(
        result,
        flags,
        () => printResult(result, () => fitText(result, { effects: flags.effects, columns: terminalWidth() })),
        input.dataPath,
      );
    });
}

import { type DeltaOptions, delta, type Estimates, estimatesTable, refuseUsage } from "@thetahat/inference";
import { InputError } from "@thetahat/parser";
import type { Command } from "commander";
import { readBytes, toText } from "../files.ts";
import { testFlags } from "../fit-flags.ts";
import { toNumber } from "../inputs.ts";
import { alignedTable } from "../layout.ts";
import { printParagraphs } from "../output.ts";
import { type PresentationFlags, present, withPresentation } from "../presentation.ts";

function parseEstimates(text: string, path: string): Estimates {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError({ code: "data", reason: `"${path}" is not JSON: ${(error as Error).message}` });
  }
}

export function addDelta(program: Command): void {
  const [sideFlag, nullFlag] = testFlags();
  withPresentation(program.command("delta"), "delta")
    .description("the delta method on another program's estimates and covariance")
    .argument("<estimates>", 'a JSON file: {"estimates": {"a": 1, "b": 2}, "vcov": [[..], [..]]}')
    .argument("<targets...>", "functions of the estimates, such as '-a / b'")
    .option("--level <number>", "the intervals' level (default: 0.95)", toNumber)
    .option("--df <number>", "limits from Student's t, with these degrees of freedom", toNumber)
    .addOption(sideFlag)
    .addOption(nullFlag)
    .option("--json", "print JSON")
    // A target may start with a minus, and `-h` may be one.
    .helpOption("--help")
    .allowUnknownOption()
    .action(async (path: string, targets: string[], flags: DeltaOptions & PresentationFlags) => {
      const { level, df, side, null: nulls } = flags;
      const stray = [path, ...targets].find((argument) => /^--[a-z]/.test(argument));
      if (stray) refuseUsage(`unknown option '${stray}'`);
      const estimates = parseEstimates(toText(await readBytes(path, "estimates")), path);
      const wanted = targets.filter((target) => target !== "--");
      const result = delta(estimates, wanted, { level, df, side, null: nulls });
      await present(result, flags, () => printParagraphs(result, alignedTable(estimatesTable(result))));
    });
}

import { createRequire } from "node:module";
import { InputError } from "@thetahat/parser";
import { Command, CommanderError } from "commander";
import { addCompare } from "./commands/compare.ts";
import { addCredal } from "./commands/credal.ts";
import { addDelta } from "./commands/delta.ts";
import { addDerive } from "./commands/derive.ts";
import { addFit } from "./commands/fit.ts";
import { addForecast } from "./commands/forecast.ts";
import { addParserTools } from "./commands/parser-tools.ts";
import { addPlayground } from "./commands/playground.ts";
import { addPredict } from "./commands/predict.ts";
import { addReports, addTest, addVcov } from "./commands/questions.ts";
import { addSimulation } from "./commands/simulation.ts";
import { causeOf } from "./files.ts";
import { printRefusal } from "./output.ts";

const manifest: { description: string; version: string } = createRequire(import.meta.url)("thetahat/package.json");
const program = new Command("thetahat")
  .description(manifest.description)
  .version(manifest.version, "--version", "print the version (or -V)")
  .exitOverride()
  .configureOutput({ outputError: () => {} });
addFit(program);
addCredal(program);
addSimulation(program);
addPredict(program);
addForecast(program);
addReports(program);
addTest(program);
addVcov(program);
addCompare(program);
addDelta(program);
addDerive(program);
addParserTools(program);
addPlayground(program);

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early.
  if (error.code === "EPIPE") process.exit();
  process.stderr.write(`error: cannot write to standard output: ${causeOf(error)}\n`);
  process.exit(2);
});

// As a short option, -V would be found in any argument that starts with it, such as `-Vmax / K`.
const args = process.argv.slice(2).map((argument, i) => (!i && argument === "-V" ? "--version" : argument));

try {
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  if (error instanceof InputError) printRefusal([error]);
  else if (!(error instanceof CommanderError)) throw error;
  else if (error.code === "commander.help" && error.exitCode) process.exitCode = 2;
  else if (error.exitCode) {
    const reason = error.message
      .replace(/^error: /, "")
      .replaceAll("\n", " ")
      .replace(/\.$/, "");
    printRefusal([new InputError({ code: "usage", reason, hint: "--help lists the commands and their options" })]);
  }
}

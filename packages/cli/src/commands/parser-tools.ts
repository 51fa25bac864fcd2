import { check, refuseUsage, roleLines } from "@thetahat/inference";
import { format, parseAll, toJson, toLatex, treeSchema } from "@thetahat/parser";
import { type Command, Option } from "commander";
import { writeFile } from "../files.ts";
import { type InputFlags, readData, readModelText, withModel, withModelAndData } from "../inputs.ts";
import { wrapped } from "../layout.ts";
import { jsonText, print, printParagraphs, printRefusal } from "../output.ts";

const onlyModel = (path: string | undefined, flags: InputFlags): (string | undefined)[] => {
  if (path !== undefined && flags.expression !== undefined) refuseUsage("give a model file or -e, not both");
  return [path];
};

export function addParserTools(program: Command): void {
  withModel(program.command("parse").description("print a model's syntax tree as JSON"))
    .option("--schema", "print the JSON Schema of the tree instead")
    .option("--latex", "print the model as LaTeX instead")
    .option("--json", "print errors as JSON too")
    .action(async (path, flags: InputFlags & { schema?: boolean; latex?: boolean }) => {
      if (flags.schema) return print(jsonText(treeSchema));
      const { model, errors } = parseAll((await readModelText(onlyModel(path, flags), flags)).text);
      if (errors.length) printRefusal(errors);
      else print(flags.latex ? toLatex(model) : toJson(model));
    });

  withModelAndData(program.command("check").description("find what a fit would refuse, without fitting")).action(
    async (modelPath, dataPath, flags: InputFlags) => {
      const { text, options, dataPath: path } = await readModelText([modelPath, dataPath], flags);
      const result = check(text, await readData(path, flags, [text]), options);
      const { errors, roles } = result;
      if (errors.length) return printRefusal(errors);
      const verdict = roles
        ? "The model is well formed."
        : "The syntax and the calls are right. Checking the other names needs the data, or a `param` statement.";
      printParagraphs(result, [verdict, ...(roles ? roleLines(roles) : [])].map(wrapped).join("\n"));
    },
  );

  withModel(program.command("format").description("print a model in the standard layout, with its comments"))
    .option("--write", "rewrite the file instead")
    .option("--check", "print nothing, and exit with 1 if the layout would change")
    .action(async (path, flags: InputFlags & { write?: boolean; check?: boolean }) => {
      const { text } = await readModelText(onlyModel(path, flags), flags);
      const { errors } = parseAll(text);
      if (errors.length) return printRefusal(errors);
      if (flags.check) process.exitCode = format(text) === text ? 0 : 1;
      else if (!flags.write) print(format(text));
      else if (path === undefined || path === "-") refuseUsage("--write needs a model file");
      else if (text.includes("\ufffd")) refuseUsage(`"${path}" is not UTF-8, and rewriting it would lose characters`);
      else writeFile(path, format(text));
    });

  program
    .command("lsp")
    .description("a language server for an editor, on standard input and output")
    // Editors add these two, and the server's library reads the second for itself.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <id>").hideHelp())
    .action(async () => (await import("../lsp/server.ts")).serve());
}

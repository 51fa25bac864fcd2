import { type Derivation, derive } from "@thetahat/inference";
import { printable } from "@thetahat/parser";
import type { Command } from "commander";
import { type InputFlags, readData, readModel, toList, withModelAndData } from "../inputs.ts";
import { paragraphs } from "../layout.ts";
import { printResult } from "../output.ts";

function derivationText({ statement, variables, definitions, value, gradient, hessian }: Derivation): string {
  const lines = [
    `# ${statement.replace(/\s+/g, " ")}`,
    ...definitions.map((definition) => `${definition.name} = ${definition.value}`),
    `f = ${value}`,
    ...variables.map((name, i) => `df/d${name} = ${gradient[i]}`),
    ...variables.flatMap((first, i) =>
      variables.slice(i).map((second, k) => `d²f/d${first}${k ? ` d${second}` : "²"} = ${hessian[i][i + k]}`),
    ),
  ];
  return lines.map(printable).join("\n");
}

export function addDerive(program: Command): void {
  withModelAndData(program.command("derive"))
    .description("print the gradient and Hessian of an expression, or of each term of a model")
    .option("--wrt <names>", "the names to differentiate in", toList)
    .action(async (modelPath, dataPath, flags: InputFlags & { wrt?: string[] }) => {
      const { text, options, dataPath: path } = await readModel([modelPath, dataPath], flags);
      const terms = derive(text, await readData(path, flags, [text]), { ...options, wrt: flags.wrt });
      printResult({ terms }, () => paragraphs(...terms.map(derivationText)));
    });
}

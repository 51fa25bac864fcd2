/** Whether a call has a known name and the right number of arguments depends on no data, and on no other statement. */
import { auxiliaryFunction, type Signature } from "@thetahat/autodiff";
import { type Call, InputError, type Node, nearestName, walk } from "@thetahat/parser";
import type { CallKind } from "../model/callables.ts";
import { DataVariables } from "../model/data-variables.ts";
import { adviceOnForeign, isMixturePart } from "../model/distribution-calls.ts";
import { Names } from "../model/names.ts";
import { Scope } from "../model/scope.ts";
import { builtInSignatures } from "../model/vocabulary.ts";
import { Columns } from "../table/columns.ts";
import { toTable } from "../table/table.ts";
import type { Draft } from "./draft.ts";

export function wrongCalls({ tree, source, callables }: Draft): { call: Call; error: InputError }[] {
  const names = new Names({ constants: new Map(), impliedRanges: new Map() });
  const scope = new Scope(source, names, callables, new DataVariables(new Columns(toTable())));
  const builtIn = builtInSignatures();
  const signatureOf = (name: string, kind: CallKind): Signature | undefined =>
    callables.signature(name, kind) ?? builtIn[kind].get(name);
  const distributions = [...builtIn.distribution.keys(), ...callables.distributionNames()];
  const everything = [...builtIn.function.keys(), ...callables.functionNames(), ...distributions];

  function needsDistribution(call: Call, parent: Node | undefined): boolean {
    if (parent?.type === "distributed" || parent?.type === "random") return parent.distribution === call;
    if (parent?.type !== "call") return false;
    const [{ name }, at] = [parent.callee, parent.args.indexOf(call)];
    if (callables.hasFunction(name) || callables.hasDistribution(name)) return false;
    if (name === "mixture") return isMixturePart(parent, at);
    return (builtIn.function.get(name) ?? builtIn.distribution.get(name))?.parameters[at] === "distribution";
  }

  // An unknown name is refused before its arguments are read, so the scope gives the words that a fit would use.
  function checkCall(call: Call, parent: Node | undefined): void {
    const { name } = call.callee;
    if (needsDistribution(call, parent)) {
      const signature = signatureOf(name, "distribution");
      if (signature) scope.checkArity(call, signature);
      else scope.distribution(call);
      return;
    }
    // Elsewhere a distribution may or may not be allowed, which is for a reading of the whole statement to say.
    if (callables.hasDistribution(name)) return;
    const signature = signatureOf(name, "function") ?? auxiliaryFunction(name);
    if (signature) scope.checkArity(call, signature);
    else if (distributions.includes(name)) return;
    else if (adviceOnForeign(name, true)) scope.number(call);
    else if (distributions.includes(nearestName(name, everything) ?? "")) scope.distribution(call);
    else scope.number(call);
  }

  const found: { call: Call; error: InputError }[] = [];
  walk(tree, (call, parent) => {
    try {
      if (call.type === "call") checkCall(call, parent);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      found.push({ call: call as Call, error });
    }
  });
  return found;
}

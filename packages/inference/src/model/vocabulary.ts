/** The built-in names of the language, gathered from their definitions. */
import { argumentLabels, constants, functions, lazy, type Signature } from "@thetahat/autodiff";
import { coxSignature } from "./across/cox.ts";
import type { CallKind } from "./callables.ts";
import { distributionSignatures } from "./distribution-calls.ts";
import { correlatedSignature } from "./effects/correlated.ts";
import { forms } from "./forms.ts";

export const builtInSignatures: () => Record<CallKind, ReadonlyMap<string, Signature>> = lazy(() => ({
  distribution: new Map([...distributionSignatures(), ["cox", coxSignature], ["correlated", correlatedSignature]]),
  function: new Map<string, Signature>([...functions, ...forms]),
}));

/** A name as an editor shows it. It is plain data, so a worker can send it. */
export interface Word {
  name: string;
  kind: CallKind | "constant";
  /** The arguments, as in `x`, `g?` and `...`. A constant has none. */
  parameters?: readonly string[];
  description: string;
}

export function vocabulary(): Word[] {
  const called = (kind: CallKind): Word[] =>
    [...builtInSignatures()[kind]].map(([name, signature]) => ({
      name,
      kind,
      parameters: argumentLabels(signature),
      description: signature.description ?? "",
    }));
  const numbers = [...constants].map(([name, value]): Word => ({ name, kind: "constant", description: String(value) }));
  return [...called("distribution"), ...called("function"), ...numbers];
}

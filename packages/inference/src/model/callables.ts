import type { Callable, Expr, Primitive, Signature } from "@thetahat/autodiff";
import {
  type Call,
  type DistributionDefinition,
  type FunctionDefinition,
  InputError,
  type Name,
  type Place,
  parse,
  type Statement,
  type Use,
} from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { named } from "../base/wording.ts";
import type { Distribution } from "../distributions/index.ts";
import { signatureOf } from "./distribution-calls.ts";
import type { Scope } from "./scope.ts";
import { textDistribution } from "./text-distribution.ts";

/** What a caller adds to the language, for one model. There is no global registry. */
export interface Extensions {
  distributions?: Readonly<Record<string, Distribution>>;
  functions?: Readonly<Record<string, Primitive>>;
  /** The text of each file that the model brings in with `use`, or a function that reads one. `from` is the file that asks. */
  files?:
    | Readonly<Record<string, string>>
    | ((path: string, from?: string) => { file: string; source: string } | undefined);
}

export type CallKind = "distribution" | "function";

export type Origin = Omit<Place, "span">;

interface Defined<Node> {
  node: Node;
  origin: Origin;
}

const own = <T>(record: Readonly<Record<string, T>> | undefined, name: string): T | undefined =>
  record && Object.hasOwn(record, name) ? record[name] : undefined;

function refuseIn(origin: Origin, { span }: Pick<Place, "span">, reason: string, hint?: string): never {
  throw new InputError({ code: "model", reason, hint, place: { ...origin, span } });
}

/** Refuses a name whose expansion is under way already. */
export function refuseCycle(at: Name, inProgress: readonly string[], scope: Scope, hint?: string): never {
  const others = inProgress.slice(inProgress.indexOf(at.name) + 1);
  const through = others.length ? `, through ${named(others)}` : "";
  return scope.refuse(at, `\`${at.name}\` is defined in terms of itself${through}`, hint);
}

const MAX_FILES = 100;

/** The user's functions and distributions. They have a namespace of their own, and win over built-in ones. */
export class Callables {
  private readonly functions = new Map<string, Defined<FunctionDefinition>>();
  private readonly texts = new Map<string, Defined<DistributionDefinition>>();
  private readonly made = new Map<string, Distribution>();
  /** By the scope that asked, so that a later question keeps nothing here. */
  private results = new WeakMap<Scope, Map<string, Expr>>();
  private readonly inProgress: string[] = [];
  /** The texts that `use` brought in, as a `files` option that would bring in the same. */
  readonly included: Map<string, string> = new Map();
  private readonly files = new Set<string>();

  constructor(
    statements: readonly Statement[],
    source: string,
    private readonly extensions: Extensions,
  ) {
    this.collect(statements, { source });
  }

  private collect(statements: readonly Statement[], origin: Origin): void {
    for (const node of statements) {
      if (node.type === "use") this.include(node, origin);
      else if (node.type === "function" || node.type === "distribution") {
        const { name } = node.name;
        if (this.functions.has(name) || this.texts.has(name))
          refuseIn(origin, node.name, `\`${name}\` is defined twice`);
        const locals =
          node.type === "function" ? node.parameters : [node.outcome, ...node.slots.map((slot) => slot.name)];
        const repeated = locals.find((local, i) => locals.findIndex((other) => other.name === local.name) < i);
        if (repeated)
          refuseIn(origin, repeated, `\`${repeated.name}\` stands twice among the arguments of \`${name}\``);
        if (node.type === "function") this.functions.set(name, { node, origin });
        else this.texts.set(name, { node, origin });
      } else if (origin.file !== undefined)
        refuseIn(origin, node, "a file that models share can hold only functions, distributions and `use`");
    }
  }

  private include({ path }: Use, from: Origin): void {
    const { files } = this.extensions;
    // A model may come from someone else, and a syntax error would show a line of whatever file it names.
    if (typeof files === "function" && !/\.model$/i.test(path.value))
      refuseIn(from, path, `\`use\` reads only files whose names end in .model, not "${path.value}"`);
    const source = typeof files === "function" ? undefined : own(files, path.value);
    const given = source === undefined ? undefined : { file: path.value, source };
    const found = typeof files === "function" ? files(path.value, from.file) : given;
    const hint = files ? undefined : "give its text in the `files` option";
    if (typeof found?.source !== "string") refuseIn(from, path, `the file "${path.value}" cannot be read`, hint);
    const isKnown = this.files.has(found.file);
    this.included.set(path.value, (this.included.get(path.value) ?? "") + (isKnown ? "" : `${found.source}\n`));
    if (isKnown) return;
    if (this.files.add(found.file).size > MAX_FILES) refuseIn(from, path, `a model can use at most ${MAX_FILES} files`);
    let statements: readonly Statement[];
    try {
      statements = parse(found.source).statements;
    } catch (error) {
      if (!(error instanceof InputError && error.refusal.place)) throw error;
      throw new InputError({ ...error.refusal, place: { ...error.refusal.place, file: found.file } });
    }
    this.collect(statements, found);
  }

  /** Drops the expansions so far, once a definition that they may have read has changed. */
  forget(): void {
    this.results = new WeakMap();
    this.made.clear();
  }

  functionNames(): string[] {
    return [...this.functions.keys(), ...Object.keys(this.extensions.functions ?? {})];
  }

  distributionNames(): string[] {
    return [...this.texts.keys(), ...Object.keys(this.extensions.distributions ?? {})];
  }

  hasFunction(name: string): boolean {
    return this.functions.has(name) || own(this.extensions.functions, name) !== undefined;
  }

  hasDistribution(name: string): boolean {
    return this.texts.has(name) || own(this.extensions.distributions, name) !== undefined;
  }

  signature(name: string, kind: CallKind): Signature | undefined {
    const written =
      kind === "function"
        ? this.functions.get(name)?.node.parameters
        : this.texts.get(name)?.node.slots.map((slot) => slot.name);
    if (written) return { parameters: written.map((parameter) => parameter.name) };
    if (kind === "function") return this.primitive(name);
    const given = own(this.extensions.distributions, name);
    return given && signatureOf(given);
  }

  /** The text of each other file that defines something. */
  sharedSources(): string[] {
    const origins = [...this.functions.values(), ...this.texts.values()].map(({ origin }) => origin);
    return [...new Set(origins.flatMap(({ file, source }) => (file === undefined ? [] : source)))];
  }

  primitive(name: string): Callable | undefined {
    const build = own(this.extensions.functions, name);
    return build && { parameters: build.op.domain.map((_, i) => `x${i + 1}`), build };
  }

  distribution(name: string, scope: Scope): Distribution | undefined {
    const text = this.texts.get(name);
    if (!text) return own(this.extensions.distributions, name);
    return cached(this.made, name, () => textDistribution(text.node, text.origin, scope));
  }

  /** The value of a call of a user's function. Equal calls are expanded once, so nested functions stay in step with the text. */
  call(call: Call, scope: Scope): Expr | undefined {
    const defined = this.functions.get(call.callee.name);
    if (!defined) return undefined;
    const { node, origin } = defined;
    scope.checkArity(call, { parameters: node.parameters.map(({ name }) => name) });
    const args = call.args.map((arg) => scope.valueOrDistribution(arg));
    const key = `${node.name.name}(${args.map((arg) => (arg.level ? `#${arg.id}` : arg.value))}`;
    const locals = new Map(node.parameters.map(({ name }, i) => [name, args[i]]));
    const results = cached(this.results, scope, () => new Map<string, Expr>());
    return cached(results, key, () =>
      this.expanding(call.callee, scope, () => scope.within(locals, origin, () => scope.translate(node.body))),
    );
  }

  /** Runs `expand`, and refuses a function or a distribution that needs itself. */
  expanding<T>(callee: Call["callee"], scope: Scope, expand: () => T): T {
    if (this.inProgress.includes(callee.name)) refuseCycle(callee, this.inProgress, scope);
    this.inProgress.push(callee.name);
    try {
      return expand();
    } finally {
      this.inProgress.pop();
    }
  }
}

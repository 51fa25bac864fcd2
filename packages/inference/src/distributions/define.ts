import { type Expr, type Interval, lazy, nonNegative, reals, variable } from "@thetahat/autodiff";
import { refuseUsage } from "../base/options.ts";
import { closedTail } from "./closed-tail.ts";
import { completed, type Formulas } from "./derive.ts";
import type { Distribution, Roles, Slot } from "./distribution.ts";
import { rolesByTrial } from "./roles.ts";
import { searchedStart } from "./searched-start.ts";
import { singlePeakOf } from "./single-peak.ts";
import { supportFrom, wholeSupport } from "./support.ts";
import type { Template } from "./trials.ts";

export interface DistributionDefinition<Name extends string = string>
  extends Pick<Distribution, "description" | "start" | "singlePeak"> {
  /** The arguments in order: each one's range by its name, or a list of slots. */
  readonly slots: Readonly<Record<Name, Interval>> | readonly (Slot & { readonly name: Name })[];
  /** If left out, the location and the scale are found by trial. The predictor is by default the slot of `singlePeak`. */
  readonly roles?: Roles<NoInfer<Name>>;
  /** Whether the outcomes are whole numbers. */
  readonly discrete?: boolean;
  /** The formulas at given arguments, which come both by name and in order. */
  law(named: Readonly<Record<Name, Expr>>, args: readonly Expr[]): Formulas;
}

function slotsOf(definition: DistributionDefinition): readonly Slot[] {
  if (typeof definition?.law !== "function" || !definition.slots)
    refuseUsage("a distribution needs `slots` and a `law`");
  const slots: readonly Slot[] = Array.isArray(definition.slots)
    ? definition.slots
    : Object.entries(definition.slots).map(([name, range]) => ({ name, range }));
  for (const { name, range } of slots)
    if (!(range?.lo <= range?.hi)) refuseUsage(`the slot \`${name}\` needs a range, such as \`reals\` or \`positive\``);
  for (const [role, name] of Object.entries(definition.roles ?? {}))
    if (name !== undefined && !slots.some((slot) => slot.name === name))
      refuseUsage(`the ${role} \`${name}\` is not a slot`);
  return slots;
}

/** The usual names of a mean, which a regression models even where it is no location, as in a beta regression. */
const MEAN_NAMES = ["mean", "mu", "loc"];

/** The log density in new variables. */
export function templateOf({ slots, at }: Distribution): Template {
  const [y, args] = [variable("y"), slots.map(({ name, range }) => variable(name, range))];
  const { logpdf, support } = at(args);
  return { y, args, logpdf: logpdf(y), support };
}

/** Makes a distribution. Only the log density is required: tails, quantiles, moments and a start are derived if left out. */
export function distribution<const Name extends string>(definition: DistributionDefinition<Name>): Distribution {
  const slots = slotsOf(definition);
  const { discrete = false } = definition;
  const template = lazy(() => templateOf(made));
  const roles = lazy((): Roles => definition.roles ?? (discrete ? {} : rolesByTrial(template())));
  const singlePeak = lazy(
    () => definition.singlePeak ?? (discrete || slots.length > 2 ? undefined : singlePeakOf(template())),
  );
  const search = lazy(() => searchedStart(made));
  const closed = lazy(() => (discrete ? undefined : closedTail(template())));

  const made: Distribution = {
    description: definition.description,
    slots,
    slotOf(role) {
      const names =
        role === "predictor"
          ? [roles().predictor, singlePeak()?.slot, roles().location, ...MEAN_NAMES]
          : [roles()[role]];
      return names.map((name) => slots.findIndex((slot) => slot.name === name)).find((i) => i >= 0);
    },
    get singlePeak() {
      return singlePeak();
    },
    start(sample) {
      const offered = definition.start?.(sample) ?? sample.known;
      const known = offered.map((x, i) => (Number.isNaN(sample.known[i]) ? x : sample.known[i]));
      return known.some(Number.isNaN) ? search()({ y: sample.y, known }) : [...offered];
    },
    at(args) {
      const named = Object.fromEntries(slots.map(({ name }, i) => [name, args[i]])) as Record<Name, Expr>;
      const given = definition.law(named, args);
      const support = supportFrom(given.support ?? (discrete ? nonNegative : reals));
      return completed(given, discrete, discrete ? wholeSupport(support) : support, () => closed()?.(args) ?? {});
    },
  };
  return made;
}

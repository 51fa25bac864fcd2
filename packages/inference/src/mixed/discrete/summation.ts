/** Chooses the nodes of every group's sum, and works out their terms. */
import { addByGroup, constant, type Point } from "@thetahat/autodiff";
import type { GroupedSum, State } from "../grouped-sum.ts";
import { logSumsOf } from "../node-sums.ts";
import { Walk } from "./lattice.ts";
import type { Fixed, Layer } from "./layers.ts";
import { LARGEST_COUNT, ModeSearch, type Search } from "./mode-search.ts";
import type { Node, Sum } from "./sums.ts";

/** Nodes of one sum, and nodes times effects in all, which is what is held in memory. Past these there is no value. */
const [MOST_NODES, MOST_TERMS] = [50_000, 1e8];
/** How many times as close as at first a lattice's nodes may come. */
const MOST_FINENESS = 1024;

/** Runs each group's search, and tells it the logs that `evaluate` gives. It stops early, with `false`, if that gives none. */
function inStep(searches: readonly Search[], evaluate: (values: Float64Array) => Float64Array | undefined): boolean {
  const values = new Float64Array(searches.length);
  for (;;) {
    let isOver = true;
    for (let g = 0; g < values.length; g++) {
      if (searches[g].isOver) continue;
      values[g] = searches[g].value;
      isOver = false;
    }
    if (isOver) return true;
    const logs = evaluate(values);
    if (!logs) return false;
    for (let g = 0; g < values.length; g++)
      if (!searches[g].isOver) searches[g].tell(logs[g] < Infinity ? logs[g] : -Infinity);
  }
}

function logsOf(terms: readonly GroupedSum[], state: State): Float64Array {
  const components = new Float64Array(terms[0].components.count + 1);
  for (const term of terms) term.addSums("value", state, { components });
  return components;
}

type Nodes = Pick<Sum, "nodes" | "length" | "isMovable">;

/** What the nodes must give: the likelihood with its derivatives, the means of smooth functions too, or those of any. */
export type Purpose = "likelihood" | "smooth" | "any";

/** The sums at one θ. */
export class Summation {
  /** What may still be held in memory. */
  private room = MOST_TERMS;

  constructor(
    private readonly point: Point,
    private readonly compiles: boolean,
    private readonly purpose: Purpose,
  ) {}

  sum(layer: Layer, outer: Float64Array, fixed: Fixed): Sum | undefined {
    const found = layer.values
      ? this.listed(layer, layer.values, outer, fixed)
      : (this.asSeries(layer, outer, fixed) ?? this.searched(layer, outer, fixed));
    return found && { layer, ...found, logSums: logSumsOf(found.nodes, layer.count) };
  }

  private nodeAt(layer: Layer, from: Omit<Node, "point" | "logs">, values: Float64Array): Node | undefined {
    const { count, inner, holders } = layer;
    const { point } = this;
    const { fixed, terms } = from;
    const effects = layer.placed(from.effects, values);
    const node: Node = { point, effects, fixed, terms, logs: logsOf(terms, { point, effects }) };
    this.room -= effects.length + count;
    if (!inner) return this.room > 0 ? node : undefined;
    node.inner = this.sum(inner, effects, fixed);
    if (node.inner) addByGroup(node.logs, holders.subarray(0, inner.count), node.inner.logSums);
    return node.inner && node;
  }

  private listed(layer: Layer, values: readonly number[], effects: Float64Array, outer: Fixed): Nodes | undefined {
    const nodes = values.map((value) => {
      const fixed = this.compiles ? new Map([...outer, [layer.z, constant(value)]]) : outer;
      return this.nodeAt(
        layer,
        { effects, fixed, terms: layer.terms(fixed, "plain") },
        new Float64Array(layer.count).fill(value),
      );
    });
    return nodes.includes(undefined) ? undefined : { nodes: nodes as Node[], length: nodes.length };
  }

  private asSeries(layer: Layer, outer: Float64Array, fixed: Fixed): Nodes | undefined {
    const series = this.purpose === "likelihood" ? layer.series(fixed) : undefined;
    const stateAt = (values: Float64Array): State => ({ point: this.point, effects: layer.placed(outer, values) });
    const found = series?.sum((values) => logsOf(layer.terms(fixed, "plain"), stateAt(values)));
    if (!found) return undefined;
    const terms = layer.terms(fixed, "unrounded");
    const nodes = found.nodes.map(({ values, logs }) => ({ ...stateAt(values), fixed, terms, logs }));
    return { nodes, length: found.length };
  }

  private searched(layer: Layer, effects: Float64Array, fixed: Fixed): Nodes | undefined {
    const { room } = this;
    const priors = layer.priors({ point: this.point, effects }, fixed);
    if (priors.some(({ mean }) => mean > LARGEST_COUNT && mean < Infinity)) return undefined;
    const form = layer.formFor(priors);
    const from = { effects, fixed, terms: layer.terms(fixed, form) };
    const modes = priors.map((prior) => new ModeSearch(prior));
    const isLocated = inStep(modes, (values) => {
      this.room = room;
      return this.nodeAt(layer, from, values)?.logs;
    });
    const fineness = priors.map(() => 1);
    while (isLocated && fineness.every((each) => each <= MOST_FINENESS)) {
      const nodes: Node[] = [];
      this.room = room;
      const walks = modes.map((mode, g) => new Walk(mode, fineness[g], this.purpose === "any"));
      const hasEnded = inStep(walks, (values) => {
        const node = nodes.length < MOST_NODES ? this.nodeAt(layer, from, values) : undefined;
        if (!node) return undefined;
        const logs = node.logs.slice();
        for (let g = 0; g < layer.count; g++) logs[g] += walks[g].logWeight;
        nodes.push({ ...node, logs });
        return node.logs;
      });
      if (!hasEnded) break;
      const isMovable = form === "large" ? walks.map(({ lattice }) => lattice.stride > 1) : undefined;
      if (walks.every(({ isSettled }) => isSettled)) return { nodes, length: nodes.length, isMovable };
      for (const [g, { isSettled }] of walks.entries()) if (!isSettled) fineness[g] *= 2;
    }
    return undefined;
  }
}

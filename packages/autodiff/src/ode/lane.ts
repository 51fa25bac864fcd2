/** The solution of one series after another, from row to row, in one lane of a machine. */
import { Crossings } from "./crossings.ts";
import type { Machine, Procedure } from "./machine.ts";
import { Span } from "./span.ts";
import type { Stepper } from "./stepper.ts";

/** The most steps, taken or tried, between two rows. */
export const MOST_STEPS = 20_000;

/** What a solver reads and writes. It is plain data, so it can be sent to a worker thread. */
export interface Series {
  /** The rows, by series and then by time, and where each series begins and the last ends. */
  order: ArrayLike<number>;
  starts: ArrayLike<number>;
  /** The first is the time. */
  formals: readonly ArrayLike<number>[];
  columns: readonly ArrayLike<number>[];
  /** A column to fill for each of some components. */
  stores: readonly Float64Array[];
  components: readonly number[];
  tolerance: number;
}

/** Why a series has no solution from some time on. `row` is the first that was not reached. */
export interface Failure {
  cause: "unbounded" | "undefined" | "steps";
  state: number;
  time: number;
  row: number;
}

/** As shares of the time between two rows: `near` is as in `Crossings`, and a switch is passed by `overshoot`, to be sure of its side. */
const SHARES = { near: 1e-9, overshoot: 1e-15 };
/** Where a margin is curved in the clock, the first step is at most this share of the series' whole time. */
const FIRST_HORIZON = 1e-6;
/** Each doubles the digits of a switch's time, and the order of the derivatives that are right. */
const NEWTON_STEPS = 4;
/** A step that went past a switch is tried again this far towards it, but at this share of its length at least, as a margin may rise before it falls. */
const RETRY = { towards: 0.99, least: 1 / 16 };

export class Lane {
  readonly span: Span;
  /** The first, since this was last cleared. */
  failure: Failure | undefined;
  private readonly crossings: Crossings | undefined;
  private data!: Series;
  /** Places in the order of the rows: of the row that is being approached, and after the last of the series. */
  private place = 0;
  private end = 0;
  private steps = 0;
  /** The most time that the next step may take, for the sake of a switch. */
  private most = Infinity;
  /** The most time that any step may take: twice the longest that has resolved the margins, so that none spans a whole cycle of one. */
  private horizon = Infinity;

  constructor(
    private readonly lane: number,
    private readonly machine: Machine,
    private readonly stepper: Stepper,
  ) {
    this.span = new Span(lane, machine);
    this.crossings = machine.layout.exits.length ? new Crossings(lane, machine) : undefined;
  }

  /** Whether it waits for an attempt at its span's step. */
  get isBusy(): boolean {
    return this.place < this.end;
  }

  private get(slot: number): number {
    return this.machine.heap[2 * slot + this.lane];
  }

  private set(slot: number, value: number): void {
    this.machine.heap[2 * slot + this.lane] = value;
  }

  private run(procedure: Procedure): void {
    this.machine.inLane(this.lane, procedure);
  }

  private load(slots: readonly number[], columns: Series["columns"], row: number): void {
    for (let j = 0; j < slots.length; j++) this.set(slots[j], columns[j][row]);
  }

  begin(data: Series, series: number): void {
    const { formals, columns, peaks, base, exits } = this.machine.layout;
    this.data = data;
    [this.place, this.end] = [data.starts[series], data.starts[series + 1]];
    this.load(formals, data.formals, data.order[this.place]);
    this.load(columns, data.columns, data.order[this.place]);
    for (const peak of peaks) this.set(peak, 0);
    this.run(this.machine.procedures.start);
    this.span.reset();
    const whole = data.formals[0][data.order[this.end - 1]] - this.get(base);
    this.most = Infinity;
    this.horizon = whole > 0 && exits.some(({ isCurved }) => isCurved) ? FIRST_HORIZON * whole : Infinity;
    this.approachRow();
    this.proceed();
  }

  /** Goes on from an attempt to the next, or to the end of the series. */
  afterAttempt(): void {
    const { span, crossings } = this;
    this.most = Infinity;
    if (!this.tookStep()) return;
    if (crossings && span.outcome === "accepted" && span.duration > 0) this.checkMargins(crossings);
    this.proceed();
  }

  /** Takes back an accepted step that went past a switch, or may have. */
  private checkMargins(crossings: Crossings): void {
    const taken = this.span.step * this.span.duration;
    crossings.read();
    const past = crossings.overshot();
    if (past) this.retreat(past.exit, past.share);
    else if (crossings.mayHaveSkipped(taken)) {
      this.span.undo();
      this.horizon = taken / 2;
      crossings.read();
    } else this.horizon = Math.max(this.horizon, 2 * taken);
  }

  /** Whether the series goes on after the attempt. */
  private tookStep(): boolean {
    const { span } = this;
    span.update();
    if (++this.steps > MOST_STEPS) return this.fail("steps");
    if (span.outcome === "accepted") return true;
    if (this.undefinedState() < 0) return !span.isStuck || this.fail("unbounded");
    // The step before may have ended just outside the domain of a rate.
    const crossed = span.undo();
    if (Number.isNaN(crossed)) return this.fail("undefined");
    span.length = crossed / 4;
    this.crossings?.read();
    return true;
  }

  /** Takes back a step that went past an exit. If the margin was 0 from the start, the mode was wrong. */
  private retreat(exit: number, share: number): void {
    const crossed = this.span.undo();
    this.most = crossed * Math.max(RETRY.towards * share, RETRY.least);
    if (!share && crossed <= this.get(this.machine.layout.near)) {
      this.run(this.machine.procedures[`exit${exit}`]);
      this.most = Infinity;
    }
    this.crossings?.read();
  }

  /** Passes the switches and the rows that need no step, and plans the next step. */
  private proceed(): void {
    const { span, crossings } = this;
    const { layout } = this.machine;
    while (this.isBusy) {
      const exit = crossings?.next ?? 0;
      const wait = crossings?.wait(exit) ?? Infinity;
      // A switch at a row's own time is left until after the row.
      const isDue = wait < (1 - span.done) * span.duration - this.get(layout.overshoot);
      if (isDue && wait <= this.get(layout.near)) this.crossSwitch(exit);
      else if (span.done === 1) this.readRow();
      else {
        span.plan(Math.min(isDue ? wait : Infinity, this.most, this.horizon));
        return;
      }
    }
  }

  private crossSwitch(exit: number): void {
    const { span } = this;
    for (let done = 0; done < NEWTON_STEPS; done++) {
      this.run(this.machine.procedures[`aim${exit}`]);
      for (span.begin(true); span.done < 1; ) {
        span.plan(Infinity);
        this.stepper.attempt(span);
        if (!this.tookStep()) return;
      }
    }
    this.run(this.machine.procedures[`exit${exit}`]);
    this.aimAtRow();
  }

  private approachRow(): void {
    const { data } = this;
    const { formals, base, near, overshoot } = this.machine.layout;
    const time = data.formals[0][data.order[this.place]];
    const gap = time - this.get(base);
    this.steps = 0;
    this.set(formals[0], time);
    this.set(overshoot, SHARES.overshoot * (Math.abs(gap) + Math.abs(time)));
    this.set(near, SHARES.near * Math.abs(gap) + 16 * this.get(overshoot));
    if (Number.isNaN(gap)) this.fail("undefined");
    else this.aimAtRow();
  }

  private aimAtRow(): void {
    const { span, crossings } = this;
    this.run(this.machine.procedures.aim);
    span.begin();
    if (this.isEarly()) span.done = 1;
    if (!crossings) return;
    this.run(this.machine.procedures.settle);
    crossings.read();
  }

  /** Whether the row comes before the origin, so that the states still have their starts. */
  private isEarly(): boolean {
    const { formals, base } = this.machine.layout;
    return this.get(formals[0]) < this.get(base);
  }

  private readRow(): void {
    const { state, columns, formals, base, elapsed } = this.machine.layout;
    const { order, stores, components } = this.data;
    const row = order[this.place];
    for (let j = 0; j < stores.length; j++) stores[j][row] = this.get(state + components[j]);
    if (++this.place === this.end) return;
    if (!this.isEarly()) {
      this.set(base, this.get(formals[0]));
      this.set(elapsed, 0);
    }
    this.load(columns, this.data.columns, row);
    this.run(this.machine.procedures.jump);
    this.approachRow();
  }

  /** The first state that is not finite, or whose rate or one of its derivatives is not. */
  private undefinedState(): number {
    const { state, slope, blocks } = this.machine.layout;
    for (const places of blocks) {
      const k = places.findIndex((i) => i >= 0 && !Number.isFinite(this.get(state + i) + this.get(slope + i)));
      if (k >= 0) return k;
    }
    return -1;
  }

  /** Leaves the rest of the series without a value. */
  private fail(cause: Failure["cause"]): false {
    const { state, slope, peaks, base, elapsed } = this.machine.layout;
    const { order, stores } = this.data;
    const speeds = peaks.map((peak, k) => Math.abs(this.get(slope + k) / this.get(peak)) || 0);
    const culprit = cause === "undefined" ? Math.max(0, this.undefinedState()) : speeds.indexOf(Math.max(...speeds));
    this.failure ??= {
      cause: Math.abs(this.get(state + culprit)) > Math.sqrt(Number.MAX_VALUE) ? "unbounded" : cause,
      state: culprit,
      time: this.get(base) + this.get(elapsed),
      row: order[this.place],
    };
    for (; this.place < this.end; this.place++) for (const store of stores) store[order[this.place]] = Number.NaN;
    return false;
  }
}

export interface Step<T> {
  value: T;
  /** What led to it, as in "Undo typing". */
  label: string;
}

/** Changes of one kind, such as keystrokes, are one step until they pause for this long. */
const PAUSE_MS = 700;
const MOST_STEPS = 100;

/** The states so far, and which of them is the present one. */
export class History<T> {
  private lastRun = -Infinity;

  constructor(
    readonly steps: Step<T>[],
    public at: number = steps.length - 1,
  ) {}

  get present(): T {
    return this.steps[this.at].value;
  }

  /** What a move of −1 would undo, or one of 1 redo. */
  labelOf(move: -1 | 1): string | undefined {
    return this.steps[this.at + move] && this.steps[Math.max(this.at, this.at + move)].label;
  }

  /** With `runsOn`, it joins the step before if that is a recent one of the same kind. */
  record(value: T, label: string, runsOn = false): void {
    const now = Date.now();
    const joins = runsOn && label === this.steps[this.at].label && now - this.lastRun < PAUSE_MS;
    this.lastRun = runsOn ? now : -Infinity;
    this.steps.splice(joins ? this.at : this.at + 1, Infinity, { value, label });
    if (this.steps.length > MOST_STEPS) this.steps.shift();
    this.at = this.steps.length - 1;
  }

  move(move: -1 | 1): void {
    if (this.steps[this.at + move]) this.at += move;
    this.lastRun = -Infinity;
  }
}

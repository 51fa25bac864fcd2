/** The relative error allowed in a step. It bounds an estimate of lower order, so the true error is far smaller. */
export const TOLERANCE = 1e-10;

/** The same where only a start is sought, as on a sample of the rows. */
export const ROUGH_TOLERANCE = 1e-5;

/** Derivatives may be this much less accurate. Nearly always the values then choose the steps, whatever the order. */
export const DERIVATIVE_SLACK = 100;

/** The relative rounding error of a rate, once a step has magnified it. */
export const ROUNDING = 1e-14;

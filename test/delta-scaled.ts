/** For tests of estimates, standard errors and the delta method's limits: `delta-scaled` unless they name a method. */
import * as thetahat from "thetahat";

const byDelta = (options) => ({ method: "delta-scaled", ...options });

export const fit = (text, data = undefined, options = {}) => thetahat.fit(text, data, byDelta(options));
export const compile = (text, options = {}) => thetahat.compile(text, byDelta(options));

/** What a worker thread runs for `level-threads.ts`. */
import { helpToMap, type MapRequest } from "@thetahat/threads";
import { Watch } from "../base/watch.ts";
import { ModelCache } from "../model/model-cache.ts";
import { bound, levelFitter } from "./fit.ts";
import { type LevelsJob, receivedWhole } from "./level-threads.ts";
import { levelsOf } from "./separate-fits.ts";

export function take(request: MapRequest<LevelsJob>): void {
  const { text, options, first } = request.input;
  const [cache, watch] = [new ModelCache(text), new Watch(options)];
  const whole = bound(cache, receivedWhole(request.input), options, watch);
  const levels = levelsOf(whole, options.by as string, options, levelFitter(cache));
  helpToMap(request, (task) => {
    const summary = levels[first + task].fit(watch);
    // A fit that the time limit has cut short is left to the calling thread to report.
    watch.poll();
    return { summary };
  });
}

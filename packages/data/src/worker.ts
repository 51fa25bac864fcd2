import { counted, helpToMap, type MapRequest, serve } from "@thetahat/threads";
import { guessStretch, survey } from "./stretches.ts";
import type { Request } from "./text.ts";

serve("data", (request: MapRequest<Request>) => {
  const { input } = request;
  const shared = Array.isArray(input) ? [input[0]] : [input.bytes, ...input.plan.targets.map(({ values }) => values)];
  for (const { buffer } of shared) counted(buffer);
  helpToMap(request, (task) => (Array.isArray(input) ? survey(input[task]) : guessStretch(input, task)));
});

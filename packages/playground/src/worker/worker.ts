import { serveJobs } from "@thetahat/inference/jobs";
import type { Job } from "../protocol.ts";

// All the work is in another chunk, so that no lazy chunk has to import the entry, whose listener must be added once.
const loading = import("./respond.ts");
loading.catch(reportError);
serveJobs(async (job: Job, report) => (await loading).respond(job, report));

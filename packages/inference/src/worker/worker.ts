import { answerFit } from "./fit-job.ts";
import { serveJobs } from "./jobs.ts";

serveJobs(answerFit);

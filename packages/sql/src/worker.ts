import { serveJobs } from "@thetahat/inference";
import { answerFit } from "./fit-job.ts";

serveJobs(answerFit);

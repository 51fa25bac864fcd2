/** The text of worker.ts with all that it imports. Only a build has it: see scripts/inline-workers.js. */
export const workerSource: string | undefined = undefined;

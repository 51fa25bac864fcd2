export * from "./claims.ts";
export * from "./map-tasks.ts";
export * from "./pool.ts";
export * from "./shared-memory.ts";
export * from "./start.ts";

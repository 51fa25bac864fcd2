import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// These start a cluster, so `npm test` leaves them out.
export default defineConfig({
  ...base,
  test: { ...base.test, include: ["test/sql/trino/*.cluster.ts"], testTimeout: 900_000, hookTimeout: 1_800_000 },
});

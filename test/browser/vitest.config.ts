import { defineConfig } from "vitest/config";
import base from "../vitest.config.ts";

// These need a browser, so `npm test` leaves them out.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["test/browser/*.browser.ts"],
    globalSetup: ["test/browser/build-site.ts"],
    fileParallelism: false,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});

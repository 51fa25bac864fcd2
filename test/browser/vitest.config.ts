import { defineConfig } from "vitest/config";
import base from "../vitest.config.ts";

// These need a browser, so `npm test` leaves them out.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["test/browser/*.browser.ts"],
    globalSetup: ["test/browser/build-site.ts"],
    // A test leaves a core idle while it waits for its page.
    maxWorkers: 2,
    // Nothing here is timed. These only end a test that would never pass, so they allow for a slow and busy machine.
    testTimeout: 240_000,
    expect: { poll: { timeout: 90_000, interval: 50 } },
  },
});

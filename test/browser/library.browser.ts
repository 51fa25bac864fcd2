import { once } from "node:events";
import { createServer } from "node:http";
import { buildSync } from "esbuild";
import { afterAll, expect, test } from "vitest";
import { expectClose, longFit, root } from "../support.ts";
import { launch } from "./harness.ts";

const [script] = buildSync({
  entryPoints: [`${root}dist/index.js`],
  bundle: true,
  globalName: "thetahat",
  write: false,
  logLevel: "error",
}).outputFiles;
const server = createServer(({ url }, response) => {
  const policy = `script-src 'self' 'wasm-unsafe-eval'; worker-src ${url === "/no-workers" ? "'none'" : "blob:"}`;
  const isScript = url === "/app.js";
  response.writeHead(200, {
    "Content-Security-Policy": policy,
    "Content-Type": `text/${isScript ? "javascript" : "html"}; charset=utf-8`,
  });
  response.end(isScript ? script.text : '<script src="/app.js"></script>');
});
await once(server.listen(0, "127.0.0.1"), "listening");
const browser = await launch();
afterAll(async () => {
  await browser.close();
  server.close();
});

async function open(path) {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}${path}`);
  return page;
}

async function fitLine() {
  const result = await thetahat.fitAsync("y ~ normal(a + b * x, s)", { x: [1, 2, 3, 4, 5], y: [1, 3, 2, 5, 4] });
  return [result.get("b").estimate, thetahat.load(thetahat.save(result)).interval("a + b").estimate];
}

test("a bundled `fitAsync` runs in a worker, which a timer can stop", async () => {
  const page = await open("/");
  const stopped = await page.evaluate(
    ({ model, rows }) => thetahat.fitAsync(model, rows, { signal: AbortSignal.timeout(300) }).catch(({ name }) => name),
    longFit,
  );
  expect(stopped).toBe("TimeoutError");
  expectClose(await page.evaluate(fitLine), [0.8, 1.4]);
});

test("where the page's policy forbids a worker, it fits on the page's thread", async () => {
  const page = await open("/no-workers");
  expectClose(await page.evaluate(fitLine), [0.8, 1.4]);
  await expect.poll(() => page.workers().length).toBe(0);
});

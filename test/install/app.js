// An application that install.test.ts bundles and runs. It prints its port.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fit, fitAsync, load, predict, save } from "thetahat";
import { readTable } from "thetahat/data";

const controller = new AbortController();
let onProgress;
const underWay = new Promise((resolve) => {
  onProgress = resolve;
});

const routes = {
  "/fit": async ({ model, csv }) => fit(model, await readTable(csv), { threads: 2 }),
  "/fit-async": async ({ model, csv }) => fitAsync(model, await readTable(csv), { threads: 2 }),
  "/save": async ({ model, csv }) => save(await fitAsync(model, await readTable(csv))),
  "/predict": ({ saved, rows }) => predict(load(saved), undefined, { data: rows }),
  "/long-fit": ({ model, rows }) => fitAsync(model, rows, { signal: controller.signal, onProgress }),
  "/cancel": () => underWay.then(() => controller.abort()),
};

const server = createServer(async (request, response) => {
  try {
    response.end(JSON.stringify((await routes[request.url](await json(request))) ?? null));
  } catch (error) {
    response.end(JSON.stringify({ error: error.name }));
  }
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { refuseUsage } from "@thetahat/inference";
import { type Command, InvalidArgumentError } from "commander";
import { print } from "../output.ts";

const HOST = "127.0.0.1";

function toPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError("It must be a whole number, at most 65535");
  return Number(text);
}

/** Serves the built site, and nothing else, to this machine alone. Resolves to its address. */
async function serve(port: number): Promise<string> {
  const [{ createServer }, { default: sirv }] = await Promise.all([import("node:http"), import("sirv")]);
  const site = new URL("./playground/", import.meta.url);
  if (!existsSync(site)) refuseUsage("this build has no playground", "`npm run build` makes it");
  // The page holds its own policy, for any static host. Only a header binds its worker too.
  const policy = /"Content-Security-Policy"\s+content="([^"]+)"/.exec(
    readFileSync(new URL("index.html", site), "utf8"),
  )?.[1];
  const headers = {
    "Content-Security-Policy": `${policy}; frame-ancestors 'none'`,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
  };
  const files = sirv(fileURLToPath(site), { etag: true });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    // An asset's name holds a hash of its content.
    response.setHeader(
      "Cache-Control",
      request.url?.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache",
    );
    files(request, response);
  });
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    refuseUsage(
      code === "EADDRINUSE" ? `port ${port} is in use` : `cannot serve on port ${port}: ${message}`,
      "name another with --port, or 0 for any free one",
    );
  }
  return `http://${HOST}:${(server.address() as AddressInfo).port}/`;
}

export function addPlayground(program: Command): void {
  program
    .command("playground")
    .description("serve the playground to a browser on this machine")
    .option("--port <number>", "the port, or 0 for any free one", toPort, 8436)
    .action(async ({ port }: { port: number }) => {
      print(`The playground is at ${await serve(port)}\nYour data stays in the page. Ctrl+C stops the server.`);
    });
}

// Starts the viewer and Chromium. VIVACE and CHROMIUM name the programs, if they are not the usual.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const PROGRAM = resolve(process.env.VIVACE ?? "build/vivace");

export function launchBrowser() {
  const found = () =>
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? found(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

/** The same address through another local port, as `ssh -L` gives it. */
export async function forward(address) {
  const url = new URL(address);
  const { port } = url;
  const relay = createServer((near) => {
    const far = connect(Number(port), "127.0.0.1");
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy()).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");
  url.host = `localhost:${relay.address().port}`;
  return url.href;
}

/** A viewer in a folder of its own, and a page on it. `faults` lists what the page threw. */
export async function startViewer(browser, words = [], options = {}) {
  const folder = mkdtempSync(join(tmpdir(), "vivace-"));
  const server = spawn(PROGRAM, ["view", "--port", "0", "--no-open", "-q", ...words], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [address] = await once(createInterface(server.stdout), "line");
  const context = await browser.newContext({
    viewport: { width: 1280, height: 760 },
    colorScheme: "dark",
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.setDefaultTimeout(20000);
  await page.goto(address);
  await page.locator("#engine", { hasText: /Engine: \w/ }).waitFor();
  async function stop() {
    await context.close();
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
  }
  return { page, address, folder, faults, stop };
}

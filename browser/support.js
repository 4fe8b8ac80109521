// Runs the command that PUZZLESPACE names, and opens its pages in the `chromium` on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const command = process.env.PUZZLESPACE;
assert.ok(command, "set PUZZLESPACE to the path of the command");
const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = candidates.find(existsSync);
assert.ok(executablePath, "there is no `chromium` on the PATH");

/** Long enough that only a hang reaches it, however busy the machine is. */
const timeout = 10 * 60 * 1000;

export const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"], timeout });

const run = (args) => execFileSync(command, args, { encoding: "utf8", stdio: "pipe" });

/** The rows that `compare` gives for these arguments, with a generous time limit. */
export function compare(args) {
  const lines = run(["compare", ...args, "--format", "json", "--max-time", "10m"]);
  return lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Hands `use` the page for these arguments, and fails on any error or request that it makes. */
export async function withPage(args, use) {
  const folder = mkdtempSync(join(tmpdir(), "explorer-"));
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(timeout);
  try {
    const file = join(folder, "page.html");
    run(["explore", ...args, "-o", file]);
    const [address, problems] = [pathToFileURL(file).href, []];
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("request", (request) => request.url() !== address && problems.push(request.url()));
    await page.goto(address);
    assert.deepEqual(problems, []);
    await use(page);
    await frame(page);
    assert.deepEqual(problems, []);
  } finally {
    await page.close();
    rmSync(folder, { recursive: true });
  }
}

/** Waits for the picture. A change of size is noticed in one frame, and painted in the next. */
export function frame(page) {
  return page.evaluate(async () => {
    for (let count = 0; count < 3; count++) await new Promise(requestAnimationFrame);
  });
}

/** The texts that the first panel paints when a key is pressed, each with its place. */
export async function paintedTexts(page, key) {
  await frame(page);
  const painted = await page.evaluateHandle(() => {
    const context = document.querySelector(".panel canvas").getContext("2d");
    const { clearRect, fillText } = CanvasRenderingContext2D.prototype;
    const texts = [];
    context.clearRect = (...box) => {
      texts.length = 0;
      clearRect.apply(context, box);
    };
    context.fillText = (text, x, y, maxWidth) => {
      texts.push({ text, x, y });
      fillText.call(context, text, x, y, maxWidth);
    };
    return texts;
  });
  await page.keyboard.press(key);
  await frame(page);
  return painted.jsonValue();
}

/** The counters that each panel shows. */
export function counters(page) {
  return page.locator(".panel").evaluateAll((panels) =>
    panels.map((panel) => {
      const entry = (cell) => [cell.dataset.counter, Number(cell.textContent.replaceAll(",", ""))];
      return Object.fromEntries([...panel.querySelectorAll("[data-counter]")].map(entry));
    }),
  );
}

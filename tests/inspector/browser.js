// Drives the page in Chromium. BUILD is the build's directory and CHROMIUM the browser's path; if
// SCREENSHOTS names a directory, each test leaves a picture there.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { after, afterEach, before, beforeEach } from "node:test";
import { chromium } from "playwright-core";

const { BUILD, CHROMIUM, SCREENSHOTS } = process.env;
assert(BUILD && CHROMIUM, "Start this through tests/inspector/run.");

const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"],
});
after(() => browser.close());
export const page = await browser.newPage();
page.setDefaultTimeout(20_000);
/** @type {string[]} */
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => {
  if (/Content.Security.Policy/.test(message.text())) faults.push(message.text());
});

/**
 * @param {string} path
 * @param {string[]} args
 */
async function start(path, args) {
  const process = spawn(`${BUILD}/${path}`, args, { stdio: ["pipe", "pipe", "pipe"] });
  process.stdout.resume();
  const ended = once(process, "exit");
  const lines = createInterface(process.stderr);
  const [line] = await Promise.race([once(lines, "line"), ended]);
  lines.on("line", (text) => faults.push(text));
  const url = /^Weft inspector: (http:\/\/127\.0\.0\.1:\S+)$/.exec(line)?.[1];
  assert(url, `${path} printed no address, but: ${line}`);
  return { process, ended, url };
}

/**
 * Runs a program for the tests of a suite, each of which starts at its page.
 * @param {string} path
 * @param {string[]} args
 */
export function useProgram(path, ...args) {
  const program = /** @type {Awaited<ReturnType<typeof start>>} */ ({});
  before(async () => {
    Object.assign(program, await start(path, args));
  });
  beforeEach(async () => {
    await page.setViewportSize({ width: 1280, height: 720 });
    await page.goto(program.url);
    await sees("#status", /^[1-9]/);
    if ((await page.textContent("#pause")) === "Resume") await press("Resume");
    await sees("#pause", "Pause");
  });
  afterEach(async ({ name }) => {
    await picture(name.split(":")[0] ?? "");
    assert.deepEqual(faults.splice(0), []);
  });
  after(() => program.process.kill("SIGKILL"));
  return program;
}

/** @param {string} name */
export async function picture(name) {
  if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}.png` });
}

/**
 * Waits until an element shows the text.
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
/**
 * Waits until none does.
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export const loses = (selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor({ state: "hidden" });
/** @param {string | RegExp} name */
export const press = (name) => page.getByRole("button", { name, exact: true }).first().click();
/** @param {string} name */
export const field = (name) => page.locator("#detail").getByLabel(name, { exact: true }).first();

/**
 * Waits until a field shows the value.
 * @param {string} name
 * @param {string} value
 */
export async function holds(name, value) {
  await page.waitForFunction(
    ([label, text]) => {
      const box = document.querySelector(`#detail [aria-label="${label}"]`);
      return box && "value" in box && box.value === text;
    },
    [name, value],
  );
}

/**
 * Waits until the page has asked for something twice more.
 * @param {string} action
 */
export async function refreshes(action) {
  for (let i = 0; i < 2; i++) await page.waitForResponse(`**/api/${action}`);
}

/** @param {string} name */
export async function open(name) {
  await page.fill("#search", name);
  await page
    .locator("#tree .pick", { has: page.getByText(name, { exact: true }) })
    .first()
    .click();
  await sees("#detail-name", name);
}

/**
 * @param {string} name
 * @param {string} text
 */
export async function edit(name, text) {
  await field(name).fill(text);
  await field(name).press("Enter");
}

/**
 * Presses a button, and answers its dialog.
 * @param {string} name
 * @param {string[]} answers
 */
export async function answer(name, ...answers) {
  await press(name);
  for (const [i, text] of answers.entries()) await page.locator("dialog input").nth(i).fill(text);
  await page.keyboard.press("Enter");
}

/**
 * Presses a button, and returns the scene that it downloads.
 * @param {string} name
 */
export async function downloaded(name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(name)]);
  return JSON.parse(await readFile(await file.path(), "utf8"));
}

import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";

let browser: Browser;
let errors: unknown[] = [];

beforeAll(async () => {
  const executablePath = process.env.CHROMIUM;
  if (executablePath === undefined) throw new Error("CHROMIUM is not set. Run bindings/js/check.");
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});
afterAll(() => browser?.close());
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  const seen = errors;
  errors = [];
  expect(seen).toEqual([]);
});

/** A page whose errors fail the test. */
export async function newPage(): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1180, height: 650 } });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  return page;
}

/** Serves on this machine alone, at a port that is free. */
export const locally = { host: "127.0.0.1", port: 0 };

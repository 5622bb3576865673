import { fileURLToPath } from "node:url";
import { createServer, type ViteDevServer } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { locally, newPage } from "./browser.js";
import { checksumInCpp, writtenByCpp } from "./native.js";

let server: ViteDevServer;
let origin: string;
beforeAll(async () => {
  const root = fileURLToPath(new URL("..", import.meta.url));
  server = await (
    await createServer({ root, configFile: false, logLevel: "error", server: locally })
  ).listen();
  origin = server.resolvedUrls?.local[0] as string;
});
afterAll(() => server?.close());

test("the page draws its particles, lists its wells, and rewinds and replays exactly", async () => {
  const page = await newPage();
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url().split("/").pop() as string));
  await page.goto(`${origin}example/`);
  const frame = async () => Number(await page.getByTestId("frame").textContent());
  const press = (name: string) => page.getByRole("button", { name }).last().click();
  const checksum = async () => {
    await press("Checksum");
    return page.locator("output:not(:empty)").textContent();
  };
  const picture = () =>
    page.locator("canvas").evaluate(async (canvas: HTMLCanvasElement) => {
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      const { data } = (canvas.getContext("2d") as CanvasRenderingContext2D).getImageData(
        0,
        0,
        800,
        600,
      );
      return {
        lit: data.filter((value, i) => i % 4 === 2 && value !== 0).length,
        hash: data.reduce((hash, value) => (hash * 31 + value) | 0),
      };
    });

  await page.locator("canvas").click({ position: { x: 520, y: 200 } });
  await page.getByRole("listitem").nth(1).waitFor();
  const added = await frame();
  await expect.poll(frame, { timeout: 90_000 }).toBeGreaterThan(added + 12);
  await press("Pause");
  expect(fetched.filter((file) => file.endsWith(".wasm"))).toEqual(["weft.wasm"]);
  const [last, sum, drawn] = [await frame(), await checksum(), await picture()];
  expect(drawn.lit).toBeGreaterThan(20_000);
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/particles.png` });

  await press("Remove");
  await page.getByRole("listitem").nth(1).waitFor({ state: "detached" });
  await page.getByRole("slider").fill(`${last - 10}`);
  expect([await frame(), await page.getByRole("listitem").count()]).toEqual([last - 10, 2]);
  expect(await checksum()).not.toBe(sum);
  expect(await picture()).not.toEqual(drawn);
  await page.getByRole("slider").fill(`${last}`);
  expect([await checksum(), await picture()]).toEqual([sum, drawn]);
});

test("a save crosses from C++ to a worker in the browser and back, with its checksum", async () => {
  const page = await newPage();
  await page.goto(`${origin}test/empty.html`);
  const { save, checksum } = writtenByCpp();
  const answer = await page.evaluate(
    (bytes) =>
      new Promise<{ checksum: bigint; save: number[] }>((resolve, reject) => {
        const worker = new Worker("/test/worker.ts", { type: "module" });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = reject;
        worker.postMessage(bytes);
      }),
    [...save],
  );
  expect([answer.checksum, checksumInCpp(new Uint8Array(answer.save))]).toEqual([
    checksum,
    checksum,
  ]);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
});

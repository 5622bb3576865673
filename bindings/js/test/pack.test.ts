// The package as a user gets it: packed, and installed in an empty project outside the checkout.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, createServer, preview } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { locally, newPage } from "./browser.js";

const source = fileURLToPath(new URL("..", import.meta.url));
const root = mkdtempSync(join(tmpdir(), "weft-user-"));
const vite = { root, configFile: false, logLevel: "error" } as const;
/** What the example's comments say that it prints. */
let promised: string[];

function run(program: string, words: string[], cwd = root): string {
  const { status, stdout, stderr } = spawnSync(program, words, { cwd, encoding: "utf8" });
  expect(status, `${program} printed:\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

function runScript(code: string): string {
  return run(process.execPath, ["--input-type=module", "--eval", code]).trim();
}

beforeAll(() => {
  const packed = run(
    "npm",
    ["pack", "--silent", "--ignore-scripts", "--pack-destination", root],
    source,
  );
  writeFileSync(join(root, "package.json"), '{ "private": true, "type": "module" }');
  run("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${packed.trim()}`]);
  const readme = readFileSync(join(root, "node_modules/weft-ecs/README.md"), "utf8");
  const example = /```js\n(.*?)```/s.exec(readme)?.[1] as string;
  promised = [...example.matchAll(/; \/\/ (.*)/g)].map((comment) => comment[1]);
  expect(promised.length).toBeGreaterThan(0);
  writeFileSync(join(root, "main.js"), example);
  writeFileSync(
    join(root, "index.html"),
    '<link rel="icon" href="data:,"><script type="module" src="/main.js"></script>',
  );
});
afterAll(() => rmSync(root, { recursive: true }));

async function expectPrinted(url: string | undefined): Promise<void> {
  const page = await newPage();
  const lines: string[] = [];
  page.on("console", (message) => message.type() === "log" && lines.push(message.text()));
  await page.goto(url as string);
  await expect.poll(() => lines, { timeout: 60_000 }).toEqual(promised);
}

test("the README's example runs under Node.js", () => {
  expect(runScript('import "./main.js"').split("\n")).toEqual(promised);
});

test("the example and the manual's programs pass a strict tsc, and those programs run", () => {
  const manual = readFileSync(join(source, "../../docs/javascript.md"), "utf8");
  const programs = [...manual.matchAll(/```ts\n(.*?)```/gs)].map((block) => block[1]);
  writeFileSync(join(root, "manual.ts"), programs.join("\n"));
  const nodeTypes = [
    "--types",
    "node",
    "--typeRoots",
    join(source, "node_modules/@types"),
    "--skipLibCheck",
  ];
  const options = [
    "--strict",
    "--allowJs",
    "--checkJs",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "--outDir",
    "checked",
  ];
  run(join(source, "node_modules/.bin/tsc"), [...options, ...nodeTypes, "main.js", "manual.ts"]);
  expect(programs.length).toBeGreaterThan(0);
  runScript('import "./checked/manual.js"');
});

test("the example runs under Vite's development server", async () => {
  const server = await (await createServer({ ...vite, server: locally })).listen();
  try {
    await expectPrinted(server.resolvedUrls?.local[0]);
  } finally {
    await server.close();
  }
});

test("the example runs once Vite has built it", async () => {
  await build(vite);
  const server = await preview({ ...vite, preview: locally });
  try {
    await expectPrinted(server.resolvedUrls?.local[0]);
  } finally {
    await server.close();
  }
});

test("a failed load can be tried again, and a world that is out of memory goes on", () => {
  const printed = runScript(`
    import { readFile } from "node:fs/promises";
    import { component, createWorld, f64, setup } from "weft-ecs";
    setup({ read: async () => new TextEncoder().encode("<!doctype html>") });
    await createWorld().catch((error) => console.log(error.message.split(" (")[0]));
    setup({ maxMemory: 8 << 20, read: (file) => readFile("node_modules/weft-ecs/dist/" + file) });
    const world = await createWorld();
    const Mass = component("Mass", { kg: f64 });
    try { for (;;) world.spawn(Mass); } catch (error) { console.log(error.code, world.size > 100000); }
    world.query(Mass).destroyAll();
    console.log(world.get(world.spawn(Mass.with({ kg: 2 })), Mass).kg);
  `);
  expect(printed.split("\n")).toEqual(["Could not load weft.wasm", "out_of_memory true", "2"]);
});

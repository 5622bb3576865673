// Times the package beside bitecs and koota, and gives the sizes of its files.
// Usage: node bindings/js/bench/main.js [WORKLOAD...]      after bindings/js/build
//
// Each trial has a process of its own, so that no subject's code is compiled for another's types.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { build } from "vite";
import { times, workloads } from "./workloads.js";

const PROCESSES = 3;
const subjects = ["weft", "bitecs", "koota", "weft_bulk", "weft_each", "koota_each"];
/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @param {string} workload */
function row(workload) {
  const trials = times(PROCESSES, () =>
    subjects.map((subject) =>
      Number.parseFloat(
        execFileSync(process.execPath, [beside("trial.js"), subject, workload], {
          encoding: "utf8",
        }),
      ),
    ),
  );
  /** @param {(trial: number[]) => number} of */
  const sorted = (of) => trials.map(of).sort((a, b) => a - b);
  const middle = PROCESSES >> 1;
  const cells = subjects.map((_, n) => sorted((trial) => trial[n])[middle]);
  const ratios = sorted(([weft, bitecs, koota]) => weft / Math.min(bitecs, koota)).map((ratio) =>
    ratio.toFixed(2),
  );
  return [
    workload,
    ...cells.map((ns) => (Number.isNaN(ns) ? "-" : Number(ns.toPrecision(3)))),
    `${ratios[middle]} (${ratios[0]} to ${ratios.at(-1)})`,
  ];
}

/** @param {unknown[][]} rows */
function printTable([head, ...rows]) {
  for (const cells of [head, head.map(() => "---"), ...rows])
    console.log(`| ${cells.join(" | ")} |`);
  console.log();
}

/** The main entry point, minified, without the WebAssembly. */
async function bundled() {
  const result = await build({
    configFile: false,
    logLevel: "error",
    build: {
      write: false,
      assetsInlineLimit: 0,
      rollupOptions: { input: beside("../dist/index.js"), preserveEntrySignatures: "strict" },
    },
  });
  return Buffer.from("output" in result ? result.output[0].code : "");
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(workloads);
const unknown = chosen.find((name) => !Object.hasOwn(workloads, name));
if (unknown !== undefined) {
  console.error(`There is no workload '${unknown}'. They are: ${Object.keys(workloads).join(" ")}`);
  process.exit(2);
}
printTable([["ns", ...subjects, "weft over the better peer"], ...chosen.map(row)]);

const files = new Map([["JavaScript", await bundled()]]);
for (const file of ["weft.wasm", "weft-search.wasm", "weft-files.wasm"])
  files.set(file, readFileSync(beside(`../dist/${file}`)));
printTable([
  ["KB", "plain", "gzip", "Brotli"],
  ...[...files].map(([name, bytes]) => [
    name,
    ...[bytes, gzipSync(bytes, { level: 9 }), brotliCompressSync(bytes)].map(({ length }) =>
      Math.round(length / 1000),
    ),
  ]),
]);

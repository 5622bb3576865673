// Cuts whole.wasm into the package's three parts, in the current folder, with Binaryen.
//
// The linker has also made core.wasm and search.wasm, with fewer exports. What it kept in them is
// all that those exports can reach, so their functions' names say where to cut.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const features = [
  "--mvp-features",
  ...[
    "bulk-memory",
    "exception-handling",
    "multivalue",
    "mutable-globals",
    "nontrapping-float-to-int",
    "reference-types",
    "sign-ext",
    "threads",
  ].map((feature) => `--enable-${feature}`),
];

/** @param {string} tool @param {string[]} words */
function binaryen(tool, words) {
  return execFileSync(tool, [...features, ...words], { encoding: "utf8", maxBuffer: 1 << 26 });
}

/**
 * The names in one of Binaryen's maps of functions, by index. They lose the numbers that tell
 * private namesakes apart, as those differ between files.
 * @param {string} map
 */
function namesIn(map) {
  return [...map.matchAll(/^\d+:(.+?)([._]\d+)*$/gm)].map((line) => line[1]);
}

/** @param {string} file */
function mapOf(file) {
  return binaryen("wasm-opt", [file, "--quiet", "--print-function-map"]);
}

/**
 * Moves the functions that `kept` lacks from rest.wasm to `part`. `names` are those of its
 * functions, which it no longer has itself after a cut. Returns the names of those that stay.
 * @param {string[]} names @param {string} kept @param {string} part
 */
function cut(names, kept, part) {
  const wanted = new Set(namesIn(mapOf(kept)));
  const labels = mapOf("rest.wasm").match(/(?<=^\d+:).+/gm) ?? [];
  // A function that the linker did not make leads to an earlier part.
  const staying = labels.filter(
    (_, index) => wanted.has(names[index]) || !linked.has(names[index]),
  );
  writeFileSync("staying.txt", staying.join("\n"));
  const prefix = part.split("-")[1][0];
  binaryen("wasm-split", [
    "rest.wasm",
    "--quiet",
    "--symbolmap",
    "--keep-funcs",
    "@staying.txt",
    "--export-prefix",
    prefix,
    "--placeholder-namespace",
    prefix,
    "-o1",
    "rest.wasm",
    "-o2",
    "part.wasm",
  ]);
  optimise("part.wasm", part, "-O1");
  return namesIn(readFileSync("rest.wasm.symbols", "utf8"));
}

/** @param {string} from @param {string} to @param {string} level */
function optimise(from, to, level) {
  binaryen("wasm-opt", [
    from,
    level,
    "--strip-debug",
    "--strip-producers",
    "--strip-target-features",
    "-o",
    to,
  ]);
}

// src/wasm.ts says why the memory is shared. The linker would share it only for code with threads.
const whole = readFileSync("whole.wasm");
const memoryWithMaximum = Buffer.from("\x03env\x06memory\x02\x01", "latin1");
const at = whole.indexOf(memoryWithMaximum);
if (at < 0) throw new Error("whole.wasm does not import a memory with a maximum.");
whole[at + memoryWithMaximum.length - 1] |= 2;
writeFileSync("rest.wasm", whole);

const all = namesIn(mapOf("rest.wasm"));
const linked = new Set(all);
cut(cut(all, "search.wasm", "weft-files.wasm"), "core.wasm", "weft-search.wasm");
optimise("rest.wasm", "weft.wasm", "-Oz");

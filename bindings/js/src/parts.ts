// The parts of the WebAssembly that are loaded on demand. wasm/split.js makes them.

import { c, compile } from "./wasm.js";
import { startWeft } from "./world.js";

const started = new Map<string, Promise<void>>();

async function instantiate(file: string, url: URL): Promise<void> {
  const [module] = await Promise.all([compile(file, url), startWeft()]);
  // It puts its functions in the first part's table, where that part's exports find them.
  const primary = c as unknown as WebAssembly.ModuleImports;
  await WebAssembly.instantiate(module, { primary });
}

/** Loads it once. After a failure, the next call tries again. */
function startPart(file: string, url: URL): Promise<void> {
  const loading =
    started.get(file) ??
    instantiate(file, url).catch((error: unknown) => {
      started.delete(file);
      throw error;
    });
  started.set(file, loading);
  return loading;
}

export function startSearch(): Promise<void> {
  return startPart("weft-search.wasm", new URL("./weft-search.wasm", import.meta.url));
}

/** It shares some functions with the search. */
export async function startFiles(): Promise<void> {
  const url = new URL("./weft-files.wasm", import.meta.url);
  await Promise.all([startPart("weft-files.wasm", url), startSearch()]);
}

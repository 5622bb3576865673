// Loads the WebAssembly, of which each thread has one instance for all of its worlds.

import type { Exports } from "./abi.js";
import type { FileExports } from "./abi-files.js";
import type { SearchExports } from "./abi-search.js";
import { checkedCount, WeftError } from "./errors.js";

/** How the WebAssembly is loaded. */
export interface Setup {
  /**
   * The most memory that all worlds together may use, in bytes. By default 2 GiB, which is also the
   * limit. It is reserved as address space, so lower it for devices that are short of that.
   */
  readonly maxMemory?: number;
  /** Gets a file of dist/, such as "weft.wasm", for a host that serves them elsewhere. */
  readonly read?: (file: string) => Promise<BufferSource>;
}

const PAGE = 65536;
/** WASI's ENOSYS. */
const UNSUPPORTED = 52;
const LEAST_PAGES = 64;
const MOST_PAGES = 32768;

/** @internal Those of another part work once parts.ts has loaded it. */
export let c: Exports & SearchExports & FileExports;
/** @internal Views of all the memory. Growth replaces them, and leaves the old ones working. */
export let heap: ReturnType<typeof viewsOf>;

let options: Setup = {};
let started: Promise<void> | undefined;

/** Chooses how the WebAssembly is loaded. Call it before the first createWorld(), if at all. */
export function setup(given: Setup): void {
  if (started !== undefined)
    throw new WeftError(
      "locked",
      "Weft has been loaded already. Call setup() before createWorld().",
    );
  if (given.maxMemory !== undefined) checkedCount("maxMemory", given.maxMemory, MOST_PAGES * PAGE);
  options = given;
}

function viewsOf(buffer: ArrayBufferLike) {
  return {
    buffer,
    i8: new Int8Array(buffer),
    u8: new Uint8Array(buffer),
    i16: new Int16Array(buffer),
    u16: new Uint16Array(buffer),
    i32: new Int32Array(buffer),
    u32: new Uint32Array(buffer),
    i64: new BigInt64Array(buffer),
    u64: new BigUint64Array(buffer),
    f32: new Float32Array(buffer),
    f64: new Float64Array(buffer),
  };
}

interface NodeProcess {
  getBuiltinModule(name: "node:fs/promises"): { readFile(url: URL): Promise<BufferSource> };
}

async function read(url: URL): Promise<BufferSource> {
  // Reached through `process`, so that bundlers for browsers see no import of Node's.
  const { process } = globalThis as { process?: NodeProcess };
  if (url.protocol === "file:" && process !== undefined)
    return process.getBuiltinModule("node:fs/promises").readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return response.arrayBuffer();
}

/** @internal */
export async function compile(file: string, url: URL): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(await (options.read?.(file) ?? read(url)));
  } catch (cause) {
    const from = options.read !== undefined ? file : url;
    const advice = "Serve that file, or give setup() a way to read it.";
    throw new WeftError("data", `Could not load ${from} (${cause}). ${advice}`, { cause });
  }
}

type Imports = Record<string, WebAssembly.ModuleImports>;

async function instantiate(own: WebAssembly.ModuleImports): Promise<void> {
  const module = await compile("weft.wasm", new URL("./weft.wasm", import.meta.url));
  const pages = Math.floor((options.maxMemory ?? MOST_PAGES * PAGE) / PAGE);
  // No other thread sees it. It is shared because growing any other kind of memory empties every
  // typed array over it, after which writes are lost without an error.
  const memory = new WebAssembly.Memory({
    initial: LEAST_PAGES,
    maximum: Math.max(pages, LEAST_PAGES),
    shared: true,
  });
  heap = viewsOf(memory.buffer);
  const imports: Imports = {
    weft: own,
    env: {
      memory,
      emscripten_notify_memory_growth() {
        heap = viewsOf(memory.buffer);
      },
    },
    wasi_snapshot_preview1: {
      environ_sizes_get: () => UNSUPPORTED,
      random_get(first: number, length: number) {
        heap.u8.set(crypto.getRandomValues(new Uint8Array(length)), first);
        return 0;
      },
      clock_time_get(_clock: number, _precision: bigint, out: number) {
        heap.u64[out >> 3] = BigInt(Math.round(performance.now() * 1e6));
        return 0;
      },
    },
  };
  // The rest serve files on a disk, or stand in for the other parts. No call leads to them.
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] ??= {};
    imports[from][name] ??= () => {
      throw new WeftError("unsupported", `Weft called ${from}.${name}, which is not available.`);
    };
  }
  c = (await WebAssembly.instantiate(module, imports)).exports as unknown as typeof c;
  c._initialize();
}

/** @internal Loads it once. After a failure, the next call tries again. */
export function start(own: WebAssembly.ModuleImports, then: () => void): Promise<void> {
  started ??= instantiate(own).then(then, (error: unknown) => {
    started = undefined;
    throw error;
  });
  return started;
}

// Memory for the arguments and results of calls. It is a stack, as callbacks make calls too.

import type { Address } from "./abi.js";
import { WeftError } from "./errors.js";
import { c, heap } from "./wasm.js";

const STACK_BYTES = 1 << 18;
const LARGEST_ON_STACK = 1024;

let top = 0;
let end = 0;
/** What to do when the stack falls below `at`, lowest first. */
const cleanups: { at: Address; run: () => void }[] = [];

/** 16 bytes for a result that is read before any other call. */
export let out: Address = 0;

export function openScratch(): void {
  out = malloc(STACK_BYTES);
  top = out + 16;
  end = out + STACK_BYTES;
}

export function malloc(size: number): Address {
  const address = size < 2 ** 31 ? c.malloc(size) : 0;
  if (address === 0) throw new WeftError("out_of_memory", `Out of memory, for ${size} bytes.`);
  return address;
}

/** The top of the stack, for leave(). */
export function enter(): Address {
  return top;
}

export function leave(mark: Address): void {
  while (cleanups.length !== 0 && cleanups[cleanups.length - 1].at >= mark) cleanups.pop()?.run();
  top = mark;
}

/** Runs `body`, and then frees what it took. */
export function scoped<T>(body: () => T): T {
  const mark = top;
  try {
    return body();
  } finally {
    leave(mark);
  }
}

/** Has `run` called when the present scope ends. */
export function defer(run: () => void): void {
  cleanups.push({ at: top, run });
  top += 8;
}

/** Unwritten memory, aligned to 8 bytes, until the scope ends. */
export function alloc(size: number): Address {
  if (size > LARGEST_ON_STACK || top + size >= end) return allocOnHeap(size);
  const address = top;
  top += (size + 7) & ~7;
  return address;
}

function allocOnHeap(size: number): Address {
  const address = malloc(size);
  defer(() => c.free(address));
  return address;
}

/** A C struct or array: each number takes 32 bits, and each bigint an aligned 64. */
export function words(values: readonly (number | bigint)[]): Address {
  const first = alloc(values.length * 8);
  store(first, values);
  return first;
}

/** The same, after a `struct_size`, which it fills in. */
export function sized(...members: (number | bigint)[]): Address {
  const first = alloc(8 + members.length * 8);
  heap.u32[first >> 2] = store(first + 4, members) - first;
  return first;
}

function store(first: Address, values: readonly (number | bigint)[]): Address {
  let at = first;
  for (const value of values) {
    if (typeof value === "bigint") {
      if (at % 8 !== 0) heap.u32[at >> 2] = 0;
      at = (at + 7) & ~7;
      heap.u64[at >> 3] = value;
    } else {
      heap.u32[at >> 2] = value;
    }
    at += typeof value === "bigint" ? 8 : 4;
  }
  return at;
}

export function doubles(values: readonly number[]): Address {
  const first = alloc(values.length * 8);
  heap.f64.set(values, first >> 3);
  return first;
}

/** A copy of the bytes, followed by a zero. */
export function bytes(data: Uint8Array): Address {
  const first = alloc(data.length + 1);
  heap.u8.set(data, first);
  heap.u8[first + data.length] = 0;
  return first;
}

/** The 32-bit member of a struct with this number. */
export function word(struct: Address, n = 0): number {
  return heap.i32[(struct >> 2) + n];
}

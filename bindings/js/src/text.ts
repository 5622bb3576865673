import type { Address } from "./abi.js";
import { refuse } from "./errors.js";
import { bytes } from "./scratch.js";
import { heap } from "./wasm.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function encode(what: string, value: string): Uint8Array {
  if (typeof value !== "string") refuse(what, value, "a string");
  return encoder.encode(value);
}

/** A C string, until the scope ends. */
export function text(what: string, value: string): Address {
  const encoded = encode(what, value);
  if (encoded.includes(0)) refuse(what, value, "without the character U+0000");
  return bytes(encoded);
}

export function decode(first: Address, length = heap.u8.indexOf(0, first) - first): string {
  // A copy, as browsers decode no shared memory.
  return decoder.decode(heap.u8.slice(first, first + length));
}

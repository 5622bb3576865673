import type { Address } from "./abi.js";
import { refuse } from "./errors.js";
import { bytes } from "./scratch.js";

/** What a file or a socket gives. */
export type Bytes = ArrayBufferView | ArrayBuffer;

/** The address and the length of a copy, until the scope ends. */
export function storeBytes(what: string, data: Bytes): [Address, number] {
  const isBuffer = Object.prototype.toString.call(data) === "[object ArrayBuffer]";
  if (!isBuffer && !ArrayBuffer.isView(data)) refuse(what, data, "a Uint8Array or an ArrayBuffer");
  const view = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
  return [bytes(view), view.length];
}

// What C knows by a number: callbacks, and the objects that components hold. Also the way that a
// failure takes through C, in both directions.

import type { Address, Status } from "./abi.js";
import { codeOf, WeftError } from "./errors.js";
import { bytes, scoped, word } from "./scratch.js";
import { decode, encode } from "./text.js";
import { c } from "./wasm.js";

export const DONE = -1;
/** Each level takes some of WebAssembly's stack, which cannot grow. */
const MOST_NESTED = 100;

/** It may return a status, or a condition's answer. */
export type Callback = (argument: Address) => number | undefined;

const kept: unknown[] = [undefined];
const unused: number[] = [];
let nested = 0;
/** The first exception that a callback has thrown and no call has reported yet. */
let thrown: { cause: unknown } | undefined;

/** Keeps the value until release() is called with the result. */
export function keep(value: unknown): number {
  const number = unused.pop() ?? kept.length;
  kept[number] = value;
  return number;
}

export function keptAs(number: number): unknown {
  return kept[number];
}

export function release(number: number): void {
  kept[number] = undefined;
  unused.push(number);
}

/** Calls `body` with a number for the callback, which C will not keep. */
export function lend<T>(callback: Callback, body: (context: number) => T): T {
  const context = keep(callback);
  try {
    return body(context);
  } finally {
    release(context);
  }
}

function messageOf(cause: unknown): string {
  try {
    return cause instanceof Error ? cause.message : String(cause);
  } catch {
    return "A callback threw something that cannot be printed.";
  }
}

function call(context: number, argument: Address): number {
  // An outer change may still have to report an earlier listener's exception.
  const earlier = thrown;
  thrown = undefined;
  try {
    if (++nested > MOST_NESTED) {
      const advice = "Look for listeners that set each other off.";
      throw new WeftError("callback", `Callbacks are nested over ${MOST_NESTED} deep. ${advice}`);
    }
    const result = (kept[context] as Callback)(argument) ?? 0;
    thrown = earlier;
    return result;
  } catch (cause) {
    thrown = earlier ?? { cause };
    return fail(cause);
  } finally {
    --nested;
  }
}

function fail(cause: unknown): Status {
  const message = encode("A message", messageOf(cause).slice(0, 300));
  return scoped(() => c.weft_fail(bytes(message)));
}

export const imports = { call, release };

/** The functions of wasm/glue.c that C can be given. */
export const Trampoline = {
  withArgument: 0,
  plain: 1,
  departure: 2,
  release: 3,
  copyReference: 4,
  dropReference: 5,
} as const;

export function trampoline(which: (typeof Trampoline)[keyof typeof Trampoline]): Address {
  return word(c.weft_js_trampolines(), which);
}

/** Throws if the status is a failure. Otherwise false for DONE. */
export function check(status: Status): boolean {
  if (status > 0) throw failure(status);
  return status === 0;
}

function failure(status: Status): WeftError {
  const options = thrown;
  thrown = undefined;
  // The names of C functions mean nothing here.
  const message = decode(c.weft_last_error())
    .replace(/^weft_\w+: /, "")
    .replace(/ A cursor in the middle of a pass counts as a loop.*/, "")
    .replace(/\b(set|read)_raw\b/, (_, verb) => (verb === "read" ? "get" : verb));
  return new WeftError(codeOf(status), message, options);
}

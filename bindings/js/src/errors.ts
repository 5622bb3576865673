const codes = {
  1: "dead_entity",
  2: "absent",
  3: "present",
  4: "invalid_id",
  5: "index_in_use",
  6: "out_of_indexes",
  7: "out_of_memory",
  8: "cycle",
  9: "being_destroyed",
  10: "locked",
  11: "name_conflict",
  12: "unsupported",
  13: "invalid_argument",
  14: "corrupt",
  15: "schedule",
  16: "system_failed",
  1000: "data",
  1001: "callback",
  1002: "disposed",
} as const;

/** What kind of mistake a WeftError is about. */
export type ErrorCode = (typeof codes)[keyof typeof codes];

/** Every failure of Weft's. If a system or a listener threw, `cause` is what it threw. */
export class WeftError extends Error {
  override readonly name = "WeftError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** @internal */
export function codeOf(status: number): ErrorCode {
  return codes[status as keyof typeof codes];
}

/** @internal Says that `what` was given as `value`, and should have been `wanted`. */
export function refuse(what: string, value: unknown, wanted: string): never {
  const shown =
    typeof value === "string"
      ? JSON.stringify(value.slice(0, 40))
      : typeof value === "bigint"
        ? `${value}n`
        : value === Object(value)
          ? Object.prototype.toString.call(value)
          : String(value);
  throw new WeftError("invalid_argument", `${what} is ${shown}, but must be ${wanted}.`);
}

/** @internal WebAssembly would silently wrap or round any other number. */
export function checkedCount(what: string, value: number, most = 2 ** 31 - 1): number {
  if (!Number.isInteger(value) || value < 0 || value > most)
    refuse(what, value, `a whole number from 0 to ${most}`);
  return value;
}

// The kinds of field that a schema can have.

import type { Address } from "./abi.js";
import { check } from "./callbacks.js";
import { type Entity, entityAt, storeEntity } from "./entity.js";
import { checkedCount, refuse, WeftError } from "./errors.js";
import { bytes, out, scoped, word } from "./scratch.js";
import { decode, encode } from "./text.js";
import { c, heap } from "./wasm.js";

/** A run's values of something that no typed array can show. Valid during the callback. */
export interface ReadonlyColumn<Value> {
  readonly length: number;
  get(index: number): Value;
}
/** The same, for writing. */
export interface Column<Value> extends ReadonlyColumn<Value> {
  set(index: number, value: Value): void;
}

/** @internal Whether the callback that was given some views is still running. */
export interface Lease {
  open: boolean;
}

/** @internal */
export type TypedArrayType = new (
  buffer: ArrayBufferLike,
  offset: number,
  length: number,
) => object;

/** @internal */
export interface FieldKind<Value> {
  /** WEFT_I8 to WEFT_STRING. */
  readonly code: number;
  /** Of one element. */
  readonly size: number;
  /** Set for an array. */
  readonly length?: number;
  readonly typedArray?: TypedArrayType;
  readonly enumerators?: string;
  /** Writes one element's default in the form that weft_define() takes. */
  readonly storeDefault?: (address: Address) => void;
  readonly defaultText?: string;
  /** For an array, its element's. */
  readonly element?: FieldKind<unknown>;
  read(address: Address): Value;
  /** `what` names the field, for a message. */
  write(address: Address, value: Value, what: string): void;
}

/** @internal */
export const STRING = 12;

declare const types: unique symbol;

/** A field's type: one entity has a `Value`, and a run of entities has a `View` of them. */
export class Field<Value = unknown, View = unknown> {
  declare readonly [types]: { value: Value; view: View };
  /** @internal */
  readonly kind: FieldKind<Value>;

  /** @internal */
  constructor(kind: FieldKind<Value>) {
    this.kind = kind;
  }
}

/** A field that is no array. */
export class Scalar<Value = unknown, View = unknown> extends Field<Value, View> {
  /** The same type, with another default than zero, false, "" or the first name. */
  default(value: NonNullable<Value>): Scalar<Value, View> {
    const { write } = this.kind;
    return new Scalar({
      ...this.kind,
      storeDefault: (address) => write(address, value, "A default"),
      defaultText: this.kind.code === STRING ? (value as string) : undefined,
    });
  }
}

/** @internal */
export class LeasedColumn<Value> implements Column<Value> {
  readonly length: number;
  readonly #first: Address;
  readonly #kind: Pick<FieldKind<Value>, "size" | "read" | "write">;
  readonly #lease: Lease;
  /** Null unless it may be written. */
  readonly #what: string | null;

  constructor(
    kind: Pick<FieldKind<Value>, "size" | "read" | "write">,
    first: Address,
    length: number,
    lease: Lease,
    writableAs: string | null,
  ) {
    this.length = length;
    this.#first = first;
    this.#kind = kind;
    this.#lease = lease;
    this.#what = writableAs;
  }

  get(index: number): Value {
    return this.#kind.read(this.#at(index));
  }

  set(index: number, value: Value): void {
    if (this.#what === null)
      throw new WeftError("locked", "This column is for reading. To write it, query mut(...).");
    this.#kind.write(this.#at(index), value, this.#what);
  }

  #at(index: number): Address {
    if (!this.#lease.open) {
      const advice = "Copy the values that you need while it runs.";
      throw new WeftError("locked", `A column was used after its callback had returned. ${advice}`);
    }
    if (index >>> 0 !== index || index >= this.length)
      refuse("The index", index, `a whole number below ${this.length}`);
    return this.#first + index * this.#kind.size;
  }
}

function whole(value: number, low: number, high: number, what: string): number {
  if (!Number.isInteger(value) || value < low || value > high)
    refuse(what, value, `a whole number from ${low} to ${high}`);
  return value;
}

function real(value: number, what: string): number {
  if (typeof value !== "number") refuse(what, value, "a number");
  return value;
}

function wide(value: bigint, low: bigint, what: string): bigint {
  const high = low + 2n ** 64n - 1n;
  if (typeof value !== "bigint" || value < low || value > high)
    refuse(what, value, `a bigint from ${low} to ${high}`);
  return value;
}

// Each kind has functions of its own, so that the engine sees one type of array in each.
function scalar<Value, View>(
  code: number,
  size: number,
  typedArray: TypedArrayType | undefined,
  read: FieldKind<Value>["read"],
  write: FieldKind<Value>["write"],
): Scalar<Value, View> {
  return new Scalar({ code, size, typedArray, read, write });
}

/** A signed integer of 8 bits. */
export const i8 = scalar<number, Int8Array>(
  0,
  1,
  Int8Array,
  (at) => heap.i8[at],
  (at, value, what) => {
    heap.i8[at] = whole(value, -128, 127, what);
  },
);
/** A signed integer of 16 bits. */
export const i16 = scalar<number, Int16Array>(
  1,
  2,
  Int16Array,
  (at) => heap.i16[at >> 1],
  (at, value, what) => {
    heap.i16[at >> 1] = whole(value, -32768, 32767, what);
  },
);
/** A signed integer of 32 bits. */
export const i32 = scalar<number, Int32Array>(
  2,
  4,
  Int32Array,
  (at) => heap.i32[at >> 2],
  (at, value, what) => {
    heap.i32[at >> 2] = whole(value, -(2 ** 31), 2 ** 31 - 1, what);
  },
);
/** A signed integer of 64 bits. */
export const i64 = scalar<bigint, BigInt64Array>(
  3,
  8,
  BigInt64Array,
  (at) => heap.i64[at >> 3],
  (at, value, what) => {
    heap.i64[at >> 3] = wide(value, -(2n ** 63n), what);
  },
);
/** An unsigned integer of 8 bits. */
export const u8 = scalar<number, Uint8Array>(
  4,
  1,
  Uint8Array,
  (at) => heap.u8[at],
  (at, value, what) => {
    heap.u8[at] = whole(value, 0, 255, what);
  },
);
/** An unsigned integer of 16 bits. */
export const u16 = scalar<number, Uint16Array>(
  5,
  2,
  Uint16Array,
  (at) => heap.u16[at >> 1],
  (at, value, what) => {
    heap.u16[at >> 1] = whole(value, 0, 65535, what);
  },
);
/** An unsigned integer of 32 bits. */
export const u32 = scalar<number, Uint32Array>(
  6,
  4,
  Uint32Array,
  (at) => heap.u32[at >> 2],
  (at, value, what) => {
    heap.u32[at >> 2] = whole(value, 0, 2 ** 32 - 1, what);
  },
);
/** An unsigned integer of 64 bits. */
export const u64 = scalar<bigint, BigUint64Array>(
  7,
  8,
  BigUint64Array,
  (at) => heap.u64[at >> 3],
  (at, value, what) => {
    heap.u64[at >> 3] = wide(value, 0n, what);
  },
);
/** A float of 32 bits. */
export const f32 = scalar<number, Float32Array>(
  8,
  4,
  Float32Array,
  (at) => heap.f32[at >> 2],
  (at, value, what) => {
    heap.f32[at >> 2] = real(value, what);
  },
);
/** A float of 64 bits, as a JavaScript number is. */
export const f64 = scalar<number, Float64Array>(
  9,
  8,
  Float64Array,
  (at) => heap.f64[at >> 3],
  (at, value, what) => {
    heap.f64[at >> 3] = real(value, what);
  },
);

/** True or false. */
export const bool = scalar<boolean, Column<boolean>>(
  10,
  1,
  undefined,
  (at) => heap.u8[at] !== 0,
  (at, value, what) => {
    if (typeof value !== "boolean") refuse(what, value, "true or false");
    heap.u8[at] = value ? 1 : 0;
  },
);

/** An entity, or null. Copying a prefab, merging a file and replication redirect it. */
export const entity = scalar<Entity | null, Column<Entity | null>>(
  11,
  8,
  undefined,
  (at) => entityAt(at) || null,
  (at, value, what) => {
    if (value === null) heap.u64[at >> 3] = 0n;
    else storeEntity(at, value, what);
  },
);

/** Text, which is stored as UTF-8. */
export const string = scalar<string, Column<string>>(
  STRING,
  12,
  undefined,
  (at) => decode(c.weft_string_get(at, out), word(out)),
  (at, value, what) => {
    const encoded = encode(what, value);
    scoped(() => check(c.weft_string_set(at, bytes(encoded), encoded.length)));
  },
);

/** A field that holds one of some names. A run shows their `codes`. */
export type Enum<Name extends string> = Scalar<Name, Int32Array> & {
  readonly codes: Readonly<Record<Name, number>>;
};

/** One of these names, which files keep by name. It matches a C++ enum with WEFT_ENUM. */
export function enumOf<const Name extends string>(...names: [Name, ...Name[]]): Enum<Name> {
  for (const name of names) {
    if (typeof name !== "string" || !/^[A-Za-z_]\w*$/.test(name))
      refuse("An enum's name", name, "made of letters, digits and _");
  }
  const field = new Scalar<Name, Int32Array>({
    ...i32.kind,
    enumerators: names.join(", "),
    read: (at) =>
      names[heap.i32[at >> 2]] ??
      refuse("An enum's code", heap.i32[at >> 2], `that of one of ${names.join(", ")}`),
    write(at, value, what) {
      const code = names.indexOf(value);
      if (code < 0) refuse(what, value, `one of ${names.join(", ")}`);
      heap.i32[at >> 2] = code;
    },
  });
  const codes = Object.fromEntries(names.map((name, code) => [name, code]));
  return Object.assign(field, { codes: codes as Record<Name, number> });
}

/** A fixed number of elements. A run shows them end to end: `view[i * length + k]`. */
export function array<Value, View>(
  of: Scalar<Value, View>,
  length: number,
): Field<readonly Value[], View> {
  if (!(of instanceof Scalar)) refuse("An array's element", of, "a type such as f32");
  if (checkedCount("An array's length", length) < 2) refuse("An array's length", length, "over 1");
  const { size, read, write } = of.kind;
  return new Field<readonly Value[], View>({
    ...of.kind,
    length,
    element: of.kind,
    // Frozen, as a write to a copy would be lost.
    read: (at) => Object.freeze(Array.from({ length }, (_, i) => read(at + i * size))),
    write(at, values, what) {
      if (values?.length !== length) refuse(what, values, `an array of ${length}`);
      for (let i = 0; i < length; ++i) write(at + i * size, values[i], what);
    },
  });
}

// A component as one world knows it, and the way of its values into and out of that world.

import type { Address, Bits } from "./abi.js";
import { check, keep, keptAs, Trampoline, trampoline } from "./callbacks.js";
import { type Component, Holding, type Schema } from "./component.js";
import { refuse } from "./errors.js";
import { type FieldKind, STRING } from "./fields.js";
import { alloc, defer, malloc, out, sized, word, words } from "./scratch.js";
import { text } from "./text.js";
import { c, heap } from "./wasm.js";

const LAYOUT_PAGED = 0;
const LAYOUT_FIELDS = 2;
const FIELD_DESC_BYTES = 32;

export interface StoredField {
  readonly name: string;
  /** Such as "Position.x". */
  readonly label: string;
  readonly number: number;
  readonly offset: number;
  readonly kind: FieldKind<unknown>;
}

function fieldsOf({ data }: Component): [string, FieldKind<unknown>][] {
  if (data === null || data instanceof Holding) return [];
  return Object.entries(data as Schema).map(([name, field]) => [name, field.kind]);
}

function defaultOf(kind: FieldKind<unknown>): Address {
  if (kind.defaultText !== undefined) return text("A default", kind.defaultText);
  if (kind.storeDefault === undefined) return 0;
  const value = alloc(8);
  kind.storeDefault(value);
  return value;
}

/** A weft_component_desc, until the scope ends. */
export function describe(component: Component): Address {
  const name = text("A component's name", component.name);
  if (component.data instanceof Holding) {
    const copy = trampoline(Trampoline.copyReference);
    const drop = trampoline(Trampoline.dropReference);
    return sized(name, 0, 0, LAYOUT_PAGED, component.flags, 4, 4, 0, copy, drop, 0);
  }
  const fields = fieldsOf(component);
  const descs = fields.flatMap(([field, kind]) => [
    FIELD_DESC_BYTES,
    text("A field's name", field),
    kind.code,
    kind.length ?? 1,
    defaultOf(kind),
    0,
    0,
    kind.enumerators !== undefined ? text("An enum", kind.enumerators) : 0,
  ]);
  // Each field must be an array without gaps. With one field the paged layout gives that too.
  const layout = fields.length > 1 ? LAYOUT_FIELDS : LAYOUT_PAGED;
  return sized(name, words(descs), fields.length, layout, component.flags, 0, 0, 0, 0, 0, 0);
}

/** The object that the value at this address holds. */
export function objectAt(value: Address): unknown {
  return word(value) !== 0 ? keptAs(word(word(value), 1)) : undefined;
}

export class StoredType {
  readonly name: string;
  readonly bits: Bits;
  /** Its weft_id, and after that, if it is `plain`, its default value. The world frees them. */
  readonly id: Address;
  readonly size: number;
  readonly fields: readonly StoredField[];
  readonly holdsObject: boolean;
  /** Whether its bytes can be copied. */
  readonly plain: boolean;
  readonly #world: Address;
  readonly #byName: ReadonlyMap<string, StoredField>;

  /** Needs a scope. */
  constructor(world: Address, component: Component, bits: Bits) {
    this.#world = world;
    this.name = component.name;
    this.bits = bits;
    this.holdsObject = component.data instanceof Holding;
    const info = sized(0, 0, 0, 0, 0, 0, 0);
    check(c.weft_get_component_info(world, bits, info));
    this.size = word(info, 4);
    this.fields = fieldsOf(component).map(([name, kind], number) => {
      const field = sized(0, 0, 0, 0);
      check(c.weft_get_field_info(word(info, 3), number, field));
      return { name, label: `${this.name}.${name}`, number, offset: word(field, 3), kind };
    });
    this.#byName = new Map(this.fields.map((field) => [field.name, field]));
    this.plain = !this.holdsObject && this.fields.every(({ kind }) => kind.code !== STRING);

    const defaults = this.plain && this.size !== 0 ? this.#construct() : 0;
    this.id = malloc(16 + this.size + 3);
    heap.u64.set([bits, 0n], this.id >> 3);
    if (defaults !== 0) heap.u8.copyWithin(this.id + 16, defaults, defaults + this.size);
  }

  field(name: string): StoredField {
    return (
      this.#byName.get(name) ??
      refuse(`A field of ${this.name}`, name, `one of ${[...this.#byName.keys()].join(", ")}`)
    );
  }

  /** A default value, until the scope ends. Not for a tag. */
  blank(): Address {
    if (!this.plain) return this.#construct();
    const value = alloc(this.size);
    const { i32 } = heap;
    for (let at = 0; at < this.size; at += 4)
      i32[(value + at) >> 2] = i32[(this.id + 16 + at) >> 2];
    return value;
  }

  /** Writes the given fields over a value from blank(). True if that was all of them. */
  write(value: Address, given: unknown): boolean {
    if (this.holdsObject) {
      // A Reference of wasm/glue.c. The value's destruction drops this first count.
      const reference = malloc(8);
      heap.i32.set([1, keep(given)], reference >> 2);
      heap.i32[value >> 2] = reference;
      return true;
    }
    if (typeof given !== "object" || given === null)
      refuse(`A value of ${this.name}`, given, "an object with some of its fields");
    let written = 0;
    for (const name in given) {
      const field = this.field(name);
      const part = (given as Record<string, unknown>)[name];
      if (part === undefined) continue;
      field.kind.write(value + field.offset, part, field.label);
      ++written;
    }
    return written === this.fields.length;
  }

  /** A default with the given fields written over it, until the scope ends. */
  staged(given: unknown): Address {
    this.requireData();
    const value = this.blank();
    this.write(value, given);
    return value;
  }

  requireData(): void {
    if (this.size === 0) refuse("The id", this.name, "a component with data, and not a tag");
  }

  /** Refuses to make a default of what has none. */
  requireDefault(): void {
    if (this.holdsObject) refuse(`The object of ${this.name}`, undefined, "given");
  }

  /** A copy of a whole value. Undefined for a tag. */
  read(value: Address): unknown {
    if (this.size === 0) return undefined;
    if (this.holdsObject) return objectAt(value);
    const copy: Record<string, unknown> = {};
    for (const { name, kind, offset } of this.fields) copy[name] = kind.read(value + offset);
    // Frozen, as a write to a copy would be lost.
    return Object.freeze(copy);
  }

  #construct(): Address {
    check(c.weft_value_create(this.#world, words([this.bits, 0n]), out));
    const made = word(out);
    defer(() => c.weft_value_destroy(made));
    return c.weft_value_data(made);
  }
}

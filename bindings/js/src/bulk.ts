// Spawning, and the arrays of values that the calls on many entities take. All need a scope.

import type { Address } from "./abi.js";
import { check } from "./callbacks.js";
import { ArraysPart, type Id, Part } from "./component.js";
import { type Core, componentOf } from "./core.js";
import { type Entity, entitiesAt, storeEntities } from "./entity.js";
import { refuse } from "./errors.js";
import { STRING } from "./fields.js";
import { alloc, sized, words } from "./scratch.js";
import type { StoredField, StoredType } from "./stored-type.js";
import { c, heap } from "./wasm.js";

interface TypedArray {
  set(values: ArrayLike<unknown>): void;
  slice(): unknown;
}

/** Writes the parts' weft_ids to `ids`, and the addresses of their values to `values`. */
export function stageParts(
  core: Core,
  parts: readonly (Id | Part | ArraysPart)[],
  ids: Address,
  values: Address,
): void {
  for (let n = 0; n < parts.length; ++n) {
    const part = parts[n];
    const id = part instanceof Part ? part.id : (part as Id);
    const type = core.type(componentOf(id));
    if (!(part instanceof Part)) type.requireDefault();
    const value = part instanceof Part ? type.staged(part.value) : 0;
    const from = core.id(id) >> 2;
    const { i32 } = heap;
    for (let i = 0; i < 4; ++i) i32[(ids >> 2) + n * 4 + i] = i32[from + i];
    i32[(values >> 2) + n] = value;
  }
}

function arrayField(type: StoredType, name: string): StoredField {
  const field = type.field(name);
  if (field.kind.code === STRING)
    refuse("A field with an array of values", field.label, "no string. Use set() and get()");
  return field;
}

function storeArray(field: StoredField, values: ArrayLike<unknown>, count: number): Address {
  const { kind, label } = field;
  const length = count * (kind.length ?? 1);
  if (values?.length !== length)
    refuse(`The length of the array for ${label}`, values?.length, `${length}`);
  const first = alloc(length * kind.size);
  if (kind.typedArray !== undefined && values instanceof kind.typedArray) {
    (new kind.typedArray(heap.buffer, first, length) as TypedArray).set(values);
  } else {
    const { write } = kind.element ?? kind;
    for (let i = 0; i < length; ++i) write(first + i * kind.size, values[i], label);
  }
  return first;
}

/** The `fields` of a weft_arrays. */
export function storeArrays(type: StoredType, arrays: object, count: number): Address {
  const fields = type.fields.map(() => 0);
  for (const [name, values] of Object.entries(arrays)) {
    const field = arrayField(type, name);
    if (values !== undefined) fields[field.number] = storeArray(field, values, count);
  }
  return words(fields);
}

export function spawnMany(
  core: Core,
  count: number,
  parts: readonly (Id | Part | ArraysPart)[],
): Entity[] {
  const ids = alloc(parts.length * 16);
  const values = alloc(parts.length * 4);
  stageParts(
    core,
    parts.map((part) => (part instanceof ArraysPart ? part.id : part)),
    ids,
    values,
  );
  const arrays = parts.flatMap((part, n) => [
    heap.i32[(values >> 2) + n],
    0,
    part instanceof ArraysPart
      ? storeArrays(core.type(componentOf(part.id)), part.arrays, count)
      : 0,
  ]);
  const entities = alloc(count * 8);
  const desc = sized(ids, 0, parts.length, 0, 0, 0);
  check(c.weft_spawn_many(core.changing(), desc, words(arrays), count, entities));
  return entitiesAt(entities, count);
}

export function readMany(core: Core, entities: ArrayLike<Entity>, id: Id, name: string): unknown {
  const type = core.type(componentOf(id));
  const { kind, number } = arrayField(type, name);
  const handles = storeEntities(entities);
  const length = entities.length * (kind.length ?? 1);
  const first = alloc(length * kind.size);
  const arrays = words([0, 0, words(type.fields.map((_, n) => (n === number ? first : 0)))]);
  check(c.weft_read_many(core.world, handles, entities.length, core.idCopy(id), arrays));
  if (kind.typedArray !== undefined && kind.enumerators === undefined)
    return (new kind.typedArray(heap.buffer, first, length) as TypedArray).slice();
  const { read } = kind.element ?? kind;
  return Array.from({ length }, (_, i) => read(first + i * kind.size));
}

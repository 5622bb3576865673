import type { Address, Bits, Status } from "./abi.js";
import { check } from "./callbacks.js";
import { refuse, WeftError } from "./errors.js";
import { alloc, out, scoped, word } from "./scratch.js";
import { heap } from "./wasm.js";

declare const brand: unique symbol;

/**
 * A handle to an entity: a number, so it can be compared with `===` and be a key of a Map. It stays
 * safe to use after its entity has died. It is the generation times 2^32, plus the index.
 */
export type Entity = number & { readonly [brand]: "Entity" };

/** @internal An index is retired after this generation, so that a handle fits a number. */
export const MAX_GENERATION = 2 ** 21 - 1;
const SPAN = 2 ** 32;

/** Spells a handle as Weft's messages do, such as "812v3". */
export function entityToString(entity: Entity): string {
  return `${entity % SPAN}v${Math.floor(entity / SPAN)}`;
}

function fromParts(index: number, generation: number): Entity {
  if (generation > MAX_GENERATION) {
    throw new WeftError(
      "unsupported",
      `The handle ${index}v${generation} does not fit a number. In the program that made it, set ` +
        `max_generation to ${MAX_GENERATION}.`,
    );
  }
  return (generation * SPAN + index) as Entity;
}

/** @internal The weft_entity at this address, which is 0 for null. */
export function entityAt(address: Address): Entity {
  const { u32 } = heap;
  return fromParts(u32[(address >> 2) + 1], u32[address >> 2]);
}

function checked(what: string, entity: Entity): Entity {
  if (!Number.isSafeInteger(entity) || entity < SPAN) refuse(what, entity, "an entity");
  return entity;
}

/** @internal */
export function storeEntity(address: Address, entity: Entity, what = "An entity"): void {
  heap.u32[address >> 2] = checked(what, entity) / SPAN;
  heap.u32[(address >> 2) + 1] = entity >>> 0;
}

/** @internal */
export function toBits(entity: Entity): Bits {
  return (BigInt(checked("An entity", entity) >>> 0) << 32n) | BigInt(Math.floor(entity / SPAN));
}

/** @internal */
export function fromBits(bits: Bits): Entity | null {
  const index = Number(BigInt.asUintN(32, bits >> 32n));
  return bits !== 0n ? fromParts(index, Number(BigInt.asUintN(32, bits))) : null;
}

/** @internal */
export function entitiesAt(first: Address, count: number): Entity[] {
  const entities: Entity[] = [];
  for (let i = 0; i < count; ++i) entities.push(entityAt(first + i * 8));
  return entities;
}

/** @internal A C array, until the scope ends. */
export function storeEntities(entities: ArrayLike<Entity>): Address {
  if (typeof entities?.length !== "number") refuse("`entities`", entities, "an array");
  const first = alloc(entities.length * 8);
  for (let i = 0; i < entities.length; ++i) storeEntity(first + i * 8, entities[i]);
  return first;
}

/** @internal Calls one of C's functions that list entities, again if they did not fit. */
export function listed(
  list: (first: Address, room: number, count: Address) => Status,
  expected = 128,
): Entity[] {
  return scoped(() => {
    for (let room = expected; ; room = word(out)) {
      const first = alloc(room * 8);
      check(list(first, room, out));
      if (word(out) <= room) return entitiesAt(first, word(out));
    }
  });
}

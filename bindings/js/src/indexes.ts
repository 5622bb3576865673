// Indexes find the entities that are not hidden by the values of fields, and are never stale.

import type { Address } from "./abi.js";
import type { Component } from "./component.js";
import type { Core } from "./core.js";
import { type Entity, listed } from "./entity.js";
import { checkedCount, refuse } from "./errors.js";
import { STRING } from "./fields.js";
import { Disposable, Handle } from "./handle.js";
import { alloc, doubles, sized, words } from "./scratch.js";
import type { StoredField } from "./stored-type.js";
import { text } from "./text.js";
import { c } from "./wasm.js";

const HASH = 0n;
const ORDERED = 1n;
const SPATIAL = 2n;

function create(
  core: Core,
  kind: bigint,
  component: Component,
  fields: readonly string[],
  cell?: number,
): Handle {
  return new Handle(core, "index", c.weft_index_destroy, (index) => {
    const names = words(fields.map((field) => text("A field", field)));
    const width = cell !== undefined ? doubles([cell]) : 0;
    const desc = sized(core.type(component).bits, names, fields.length, width, kind);
    return c.weft_index_create(core.world, desc, index);
  });
}

function keyOf({ kind }: StoredField, key: unknown): Address {
  if (kind.code === STRING) return text("The key", key as string);
  const address = alloc(8);
  kind.write(address, key, "The key");
  return address;
}

/** Finds entities by a field's value. From Search.index(). */
export class HashIndex<Key> extends Disposable {
  readonly #field: StoredField;

  /** @internal */
  constructor(core: Core, component: Component, field: string) {
    super(create(core, HASH, component, [field]));
    this.#field = core.type(component).field(field);
  }

  /** The first of all(), or null. */
  find(key: Key): Entity | null {
    return this.all(key)[0] ?? null;
  }

  /** The entities with this key. */
  all(key: Key): Entity[] {
    const { address } = this.handle;
    return listed((...list) => c.weft_index_all(address, keyOf(this.#field, key), ...list));
  }
}

/** Finds entities by a range of a field's values. From Search.orderedIndex(). */
export class OrderedIndex<Key> extends Disposable {
  readonly #field: StoredField;

  /** @internal */
  constructor(core: Core, component: Component, field: string) {
    super(create(core, ORDERED, component, [field]));
    this.#field = core.type(component).field(field);
  }

  /** The entities from `low` up to, but not including, `high`, by key. Either can be left out. */
  range(low?: Key, high?: Key): Entity[] {
    const { address } = this.handle;
    const bound = (key?: Key) => (key !== undefined ? keyOf(this.#field, key) : 0);
    return listed((...list) => c.weft_index_range(address, bound(low), bound(high), ...list));
  }
}

/** Finds entities by their place in two or three dimensions. From Search.spatialIndex(). */
export class SpatialIndex<Point extends readonly number[] = readonly number[]> extends Disposable {
  readonly #axes: number;

  /** @internal */
  constructor(core: Core, component: Component, fields: readonly string[], cell?: number) {
    super(create(core, SPATIAL, component, fields, cell));
    this.#axes = fields.length;
  }

  /** The entities no further than `radius` from the point. */
  within(centre: Point, radius: number): Entity[] {
    const { address } = this.handle;
    return listed((...list) => c.weft_index_within(address, this.point(centre), radius, ...list));
  }

  /** The entities from `low` to `high` on every axis, both included. */
  inBox(low: Point, high: Point): Entity[] {
    const { address } = this.handle;
    return listed((...list) =>
      c.weft_index_in_box(address, this.point(low), this.point(high), ...list),
    );
  }

  /** The `count` entities nearest to the point and within `radius`, by distance. */
  nearest(centre: Point, count = 1, radius = Number.POSITIVE_INFINITY): Entity[] {
    const { address, core } = this.handle;
    return listed(
      (...list) => c.weft_index_nearest(address, this.point(centre), radius, ...list),
      Math.min(checkedCount("`count`", count), c.weft_world_size(core.world)),
    );
  }

  /** @internal Its coordinates, until the scope ends. */
  point(point: readonly number[]): Address {
    if (point?.length !== this.#axes || point.some((x) => typeof x !== "number"))
      refuse("A point", point, `an array of ${this.#axes} numbers`);
    return doubles(point);
  }
}

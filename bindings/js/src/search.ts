// The entry point "weft-ecs/search": joins, indexes and sorted queries.

import type { Component, FieldValue, Schema } from "./component.js";
import { HashIndex, OrderedIndex, SpatialIndex } from "./indexes.js";
import { Join, type Match } from "./join.js";
import { startSearch } from "./parts.js";
import { type Filter, Kind, Term } from "./terms.js";
import type { World } from "./world.js";

export type { HashIndex, Join, Match, OrderedIndex, SpatialIndex };

/** The calls of loadSearch(). */
export class Search {
  /** A query with variables, such as "Ship, (DockedAt, $port), !Blockaded($port)". */
  join<const Text extends string>(world: World, terms: Text): Join<Text> {
    return Join.parse(world.core, terms);
  }

  /** An index that finds the component's holders by the value of a field. */
  index<S extends Schema, K extends keyof S & string>(
    world: World,
    component: Component<S>,
    field: K,
  ): HashIndex<FieldValue<S[K]>> {
    return new HashIndex(world.core, component, field);
  }

  /** An index that finds them by a range of values. */
  orderedIndex<S extends Schema, K extends keyof S & string>(
    world: World,
    component: Component<S>,
    field: K,
  ): OrderedIndex<FieldValue<S[K]>> {
    return new OrderedIndex(world.core, component, field);
  }

  /** An index that finds them by two or three coordinates. A good `cell` is the usual radius. */
  spatialIndex<S extends Schema, const Axes extends readonly (keyof S & string)[]>(
    world: World,
    component: Component<S>,
    axes: Axes,
    cell?: number,
  ): SpatialIndex<{ readonly [N in keyof Axes]: number }> {
    return new SpatialIndex(world.core, component, axes, cell);
  }

  /** A query's term that requires the component, and orders each() by a field, then by handle. */
  sortedBy<S extends Schema>(component: Component<S>, field: keyof S & string): Filter {
    return new Term({
      kind: Kind.with,
      ids: [component],
      options: { sortedBy: [component, field] },
    });
  }

  /** One that orders it by each entity's first target under the relation, before any sortedBy(). */
  groupedBy(relation: Component): Filter {
    return new Term({ options: { groupedBy: relation } });
  }
}

/** Loads the WebAssembly for searches, unless that has been done. */
export async function loadSearch(): Promise<Search> {
  await startSearch();
  return new Search();
}

// The entry point "weft-ecs/react".
//
// A write through a typed array tells no one. So after any call that may have changed the world,
// each hook reads its result again, once in a microtask, and React renders only if that differs.
// A hook holds nothing in WebAssembly, so a render that React repeats or abandons costs nothing.

import {
  createContext,
  createElement,
  type ReactElement,
  type ReactNode,
  useCallback,
  useContext,
  useMemo,
  useSyncExternalStore,
} from "react";
import {
  type Component,
  Holding,
  type Id,
  Pair,
  type Pattern,
  type Schema,
  type ValueOf,
  Wildcard,
} from "./component.js";
import { componentOf } from "./core.js";
import type { Entity } from "./entity.js";
import { WeftError } from "./errors.js";
import { isChangeFilter, specOf } from "./plan.js";
import { Kind, type QueryTerm } from "./terms.js";
import type { World } from "./world.js";

type WithData = Schema | Holding<unknown>;

const WorldContext = createContext<World | null>(null);

/** Gives the hooks below it their world. */
export function WorldProvider(props: { world: World; children?: ReactNode }): ReactElement {
  return createElement(WorldContext.Provider, { value: props.world }, props.children);
}

/** The world of the nearest WorldProvider. */
export function useWorld(): World {
  const world = useContext(WorldContext);
  if (world !== null) return world;
  throw new WeftError("absent", "A hook has no world. Put a <WorldProvider world={...}> above it.");
}

/** `key` must change whenever `read` would give something else for the same world. */
function useReading<T>(key: string, read: (world: World) => T, same: (a: T, b: T) => boolean): T {
  const world = useWorld();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for `read` and `same`
  const snapshot = useMemo(() => {
    let last: { epoch: number; value: T } | undefined;
    return () => {
      const { epoch, disposed } = world.core;
      // A world may be disposed of before the components that show it are unmounted.
      if (last !== undefined && (last.epoch === epoch || disposed)) return last.value;
      const value = read(world);
      last = { epoch, value: last !== undefined && same(last.value, value) ? last.value : value };
      return last.value;
    };
  }, [world, key]);
  const subscribe = useCallback((changed: () => void) => world.core.subscribe(changed), [world]);
  return useSyncExternalStore(subscribe, snapshot, snapshot);
}

function keyOf(id: Pattern): string {
  const target = id instanceof Pair ? id.target : id instanceof Wildcard ? "*" : "";
  return `${componentOf(id).number}:${target}`;
}

function sameList<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((element, i) => Object.is(element, b[i]));
}

function sameMembers(a: readonly Entity[], b: readonly Entity[]): boolean {
  if (a.length !== b.length) return false;
  if (sameList(a, b)) return true;
  const members = new Set(a);
  return b.every((entity) => members.has(entity));
}

function sameValue(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null)
    return Object.is(a, b);
  const others = Object.values(b);
  return Object.values(a).every((field, i) => sameValue(field, others[i]));
}

function comparisonFor({ data }: Id): (a: unknown, b: unknown) => boolean {
  return data instanceof Holding ? Object.is : sameValue;
}

/**
 * The entities that match the terms. It renders again when one joins or leaves, and in an ordered
 * query when their order changes. It takes no change filter, and no mut().
 */
export function useQuery(...terms: readonly QueryTerm[]): readonly Entity[] {
  const specs = terms.map(specOf);
  if (
    specs.some(
      (spec) =>
        isChangeFilter(spec) || spec.kind === Kind.write || spec.kind === Kind.writeOptional,
    )
  ) {
    const advice = "Leave out mut(), added(), changed() and removed().";
    throw new WeftError("invalid_argument", `useQuery() only reads the world. ${advice}`);
  }
  const key = JSON.stringify(
    specs.map(({ kind, ids, root, relation, options: { flags, sortedBy, groupedBy } = {} }) => [
      [kind, ids?.map(keyOf), root, relation?.number],
      [flags, sortedBy?.[1], groupedBy?.number],
    ]),
  );
  const ordered = specs.some(({ options }) => options !== undefined);
  const read = (world: World) => {
    const query = world.query(...terms);
    try {
      return Object.freeze(query.entities());
    } finally {
      query.dispose();
    }
  };
  return useReading(key, read, ordered ? sameList : sameMembers);
}

/**
 * The entity's value; undefined if there is no entity, or it is dead or lacks the id. It renders
 * again when a field changes, or when another object is held.
 */
export function useComponent<D extends WithData>(
  entity: Entity | null | undefined,
  id: Id<D>,
): ValueOf<D> | undefined {
  const read = (world: World) => (entity ? world.find(entity, id) : undefined);
  return useReading(`${entity} ${keyOf(id)}`, read, comparisonFor(id));
}

/** Whether the entity has the id, which may be a tag. It renders again when that changes. */
export function useHas(entity: Entity | null | undefined, id: Pattern): boolean {
  const read = (world: World) => (entity ? world.has(entity, id) : false);
  return useReading(`${entity} ${keyOf(id)}`, read, Object.is);
}

/** As useComponent(), for a resource. */
export function useResource<D extends WithData>(component: Component<D>): ValueOf<D> | undefined {
  const read = (world: World) => world.findResource(component);
  return useReading(keyOf(component), read, comparisonFor(component));
}
